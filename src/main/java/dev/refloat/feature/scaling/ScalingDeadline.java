package dev.refloat.feature.scaling;

import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.core.Assessment;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.drive.WhileWaiting;
import dev.refloat.core.stage.CurrentStages;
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
                            + wayOut(waiting.status().words()))));
  }

  private static String wayOut(Message wait) {
    return "To give it up, set spec.replicas back"
        + (wait.hasCommand() ? ". " + wait.wayOut() : ".");
  }
}
