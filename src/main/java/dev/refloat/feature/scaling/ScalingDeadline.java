package dev.refloat.feature.scaling;

import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.core.Assessment;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.drive.StallsAtDeadline;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.status.Progress;
import dev.refloat.core.status.ScalingClock;
import java.util.Optional;

/**
 * Stalls a scaling that makes no progress. It comes after the rollback in the list of features, and
 * so never causes one.
 */
public final class ScalingDeadline implements StallsAtDeadline {
  @Override
  public Optional<Assessment> explain(Waiting waiting) {
    RolloutContext context = waiting.context();
    return CurrentStages.of(context, waiting.child())
        .flatMap(stages -> stages.stage(Scaling.class))
        .filter(scaling -> scaling.isOverdue() && !waiting.status().stalls())
        .map(
            scaling ->
                waiting.stalledBy(
                    Reason.ProgressDeadlineExceeded.saying(
                        "The scaling of "
                            + context.title()
                            + " to "
                            + scaling.members().asked()
                            + " made no progress for "
                            + context.options().progressDeadlineSeconds()
                            + " s: "
                            + waiting.status().words().cause()
                            + ". "
                            + wayOut(waiting.status().words()))))
        .or(() -> ofKubernetes(waiting));
  }

  private static String wayOut(Message wait) {
    return "To give it up, set spec.replicas back"
        + (wait.hasCommand() ? ". " + wait.wayOut() : ".");
  }

  /** Kubernetes would wait for ever, as for a pod that crashes or is on a node that is down. */
  private static Optional<Assessment> ofKubernetes(Waiting waiting) {
    RolloutContext context = waiting.context();
    ScalingClock clock = new ScalingClock(context, waiting.child());
    if (waiting.status().ready() || waiting.status().stalls() || !clock.isOverdue()) {
      return Optional.empty();
    }
    // At a step, a Deployment's status tells only of the step.
    Message wait =
        waiting
            .child()
            .asDeployment()
            .flatMap(deployment -> Progress.troubleOfPods(context, deployment))
            .orElse(waiting.status())
            .words();
    return Optional.of(
        waiting.stalledBy(
            Reason.ProgressDeadlineExceeded.saying(
                new Message(
                    "The %s of %s made no progress for %d s: %s."
                        .formatted(
                            clock.surplus().isEmpty() ? "scale-up" : "scale-down",
                            context.title(),
                            context.options().progressDeadline().toSeconds(),
                            wait.cause()),
                    wait.wayOut()))));
  }
}
