package dev.refloat.feature.rollback;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.render.Fallback;
import java.util.Optional;

/**
 * A resource that was rolled back says so and why, unless the whole workload is stalled for another
 * cause.
 */
public final class RolledBackStatus implements Reports {
  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage now) {
    Reason.Topic topic = now.reason().topic();
    Optional<Fallback> note = context.ifResource().flatMap(DesiredState::rolledBack);
    if (note.isEmpty() || (now.stalls() && !topic.isAPod())) {
      return now;
    }
    if (topic == Reason.Topic.TRIAL_POD) {
      return Reason.RolledBack.saying(
              note.get().cause()
                  + " Its pods have not gone back yet, since the last good template cannot start. "
                  + now.message())
          .blockedBy(now.blocker());
    }
    boolean leavesRest =
        CurrentStages.of(context)
            .filter(stages -> stages.rollout().change().leavesRest())
            .isPresent();
    StatusMessage rolledBack =
        (leavesRest
                ? of(note.get())
                    .followedBy(
                        "No further pod goes or moves for the rest of the edit either; revert that"
                            + " too.")
                : of(note.get()))
            .blockedBy(now.blocker());
    return topic.isAPod() ? rolledBack.followedBy("Now: " + now.message()) : rolledBack;
  }

  static StatusMessage of(Fallback note) {
    return Reason.RolledBack.saying(
        note.cause()
            + " It was returned to its last good template. Change spec.template, or "
            + (note.aborted() == null
                ? "spec.recovery.retry"
                : "remove the annotation " + Keys.ABORTED)
            + " to try this one again.");
  }
}
