package dev.refloat.core.status;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Assessment;
import dev.refloat.core.Pace;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What status says of a recreate that is under way. All its phases say the same. */
public final class RecreateProgress {
  private static final Pace BRIEFLY = Pace.slowing(Duration.ofMillis(200));

  /** A deadline may be shorter than a recreate's own waits. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  private RecreateProgress() {}

  public static StatusMessage status(RolloutContext context, RecreatePlan plan) {
    Reason reason = plan.stuckPodUid() == null ? Reason.Recreating : Reason.Recovering;
    return reason.saying(
        "Recreating "
            + context.title()
            + " to "
            + plan.why()
            + ". Healthy pods and all claims stay.");
  }

  /**
   * For what a controller does within moments. The message stays the same, which spares a write.
   */
  public static Assessment pause(RolloutContext context, RecreateRecord record) {
    return overdue(context, record, "Kubernetes' controllers")
        .orElseGet(() -> Assessment.waiting(status(context, record.plan())).at(BRIEFLY));
  }

  public static Assessment awaiting(RolloutContext context, RecreateRecord record, String what) {
    return overdue(context, record, what)
        .orElseGet(
            () ->
                Assessment.waiting(
                        status(context, record.plan()).followedBy("Waiting for " + what + "."))
                    .at(BRIEFLY));
  }

  /**
   * Present if the record has stood past the deadline for a pod that does not end, as on a node
   * that is down. The rollout goes on meanwhile, but its own deadline does not apply.
   */
  public static Optional<StatusMessage> overdueForPod(
      RolloutContext context, StatusMessage waitsFor) {
    return context
        .snapshot()
        .record()
        .filter(record -> !waitsFor.ready())
        .filter(
            record ->
                context.snapshot().pods().stream()
                    .anyMatch(pod -> pod.meta().deleting() && pod.meta().ownedBy(record.uid())))
        .flatMap(record -> missedPatience(context, record))
        .map(
            patience ->
                Reason.ProgressDeadlineExceeded.saying(
                    "The recreate of "
                        + context.title()
                        + " has not finished within "
                        + patience.toSeconds()
                        + " s. "
                        + waitsFor.message()));
  }

  private static Optional<Duration> missedPatience(RolloutContext context, RecreateRecord record) {
    return context
        .snapshot()
        .workload()
        .map(
            workload ->
                Collections.max(List.of(workload.options().progressDeadline(), LEAST_PATIENCE)))
        .filter(patience -> context.now().isAfter(record.meta().created().plus(patience)));
  }

  private static Optional<Assessment> overdue(
      RolloutContext context, RecreateRecord record, String what) {
    return missedPatience(context, record)
        .map(
            patience ->
                Assessment.waiting(
                    Reason.ProgressDeadlineExceeded.saying(
                        "The recreate of "
                            + context.title()
                            + " has not finished within "
                            + patience.toSeconds()
                            + " s. It waits for "
                            + what
                            + ". See to that, and it goes on by itself.")));
  }
}
