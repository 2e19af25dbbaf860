package dev.refloat.plan.recreate;

import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The decisions of a recreate under way. All its phases show the same standing. */
public final class RecreateDecisions {
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  /** A deadline may be shorter than a recreate's own waits. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  private RecreateDecisions() {}

  static Decision take(PlanInput input, RecreateRecord record, Step step) {
    return Decision.take(step, standing(input, record.plan()));
  }

  /** For what a controller does within moments; the status stays the same. */
  public static Decision pause(PlanInput input, RecreateRecord record) {
    return overdue(input, record, "Kubernetes' controllers")
        .orElseGet(() -> Decision.await(standing(input, record.plan())).recheckAfter(BRIEFLY));
  }

  public static Decision awaiting(PlanInput input, RecreateRecord record, String what) {
    Standing standing = standing(input, record.plan());
    return overdue(input, record, what)
        .orElseGet(
            () ->
                Decision.await(
                        standing.reason().saying(standing.message() + " Waiting for " + what + "."))
                    .recheckAfter(BRIEFLY));
  }

  private static Optional<Decision> overdue(PlanInput input, RecreateRecord record, String what) {
    return input
        .snapshot()
        .workload()
        .map(
            workload ->
                Collections.max(List.of(workload.options().progressDeadline(), LEAST_PATIENCE)))
        .filter(patience -> input.now().isAfter(record.meta().created().plus(patience)))
        .map(
            patience ->
                Decision.await(
                    Reason.ProgressDeadlineExceeded.saying(
                        "The recreate of "
                            + input.title()
                            + " has not finished within "
                            + patience.toSeconds()
                            + " s. It waits for "
                            + what
                            + ". See to that, and it goes on by itself.")));
  }

  static Standing standing(PlanInput input, RecreatePlan plan) {
    Reason reason = plan.stuckPodUid() == null ? Reason.Recreating : Reason.Recovering;
    return reason.saying(
        "Recreating "
            + input.title()
            + " to "
            + plan.why()
            + ". Healthy pods and all claims stay.");
  }
}
