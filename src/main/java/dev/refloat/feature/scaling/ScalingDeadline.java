package dev.refloat.feature.scaling;

import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.core.Assessment;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.drive.WhileWaiting;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/**
 * Stalls a scaling that makes no progress. It comes after the rollback in the list of features, and
 * so never causes one.
 */
public final class ScalingDeadline implements WhileWaiting {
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
        .or(() -> ofPodThatNeverEnds(waiting));
  }

  private static String wayOut(Message wait) {
    return "To give it up, set spec.replicas back"
        + (wait.hasCommand() ? ". " + wait.wayOut() : ".");
  }

  /** Kubernetes makes this scale-down, and waits for ever for a pod on a node that is down. */
  private static Optional<Assessment> ofPodThatNeverEnds(Waiting waiting) {
    RolloutContext context = waiting.context();
    if (!(waiting.child() instanceof StatefulSet set)
        || waiting.status().ready()
        || waiting.status().stalls()) {
      return Optional.empty();
    }
    boolean overdue =
        context.snapshot().podsOf(set).stream()
            .filter(pod -> context.snapshot().ordinal(pod.name()).stream().noneMatch(set::wants))
            .flatMap(pod -> pod.meta().deletion().stream())
            .anyMatch(due -> context.now().isAfter(due.plus(context.options().progressDeadline())));
    if (!overdue) {
      return Optional.empty();
    }
    return Optional.of(
        waiting.stalledBy(
            Reason.ProgressDeadlineExceeded.saying(
                "The scale-down of "
                    + context.title()
                    + " made no progress for "
                    + context.options().progressDeadlineSeconds()
                    + " s: "
                    + new Message(
                            waiting.status().words().cause() + ".",
                            waiting.status().words().wayOut())
                        .text())));
  }
}
