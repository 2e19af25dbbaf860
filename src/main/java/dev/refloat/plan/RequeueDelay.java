package dev.refloat.plan;

import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** How soon to look again while waiting: quickly at first, then less often. */
final class RequeueDelay {
  private static final Duration SLOWEST_WHILE_MOVING = Duration.ofSeconds(3);

  /** Well within the 15 s in which a held change must notice that its cause is gone. */
  private static final Duration SLOWEST_WHILE_STALLED = Duration.ofSeconds(8);

  private RequeueDelay() {}

  static Decision of(PlanInput input, Decision decision) {
    Optional<Duration> asked = decision.recheck();
    if (!decision.waits()
        || asked.isEmpty()
        || asked.get().compareTo(Decision.WHILE_A_POD_IS_HELD) <= 0
        || asked.get().equals(Decision.WHILE_A_FINAL_COPY_RUNS)) {
      return decision;
    }
    Duration waited =
        input
            .snapshot()
            .workload()
            .flatMap(workload -> workload.status().condition(decision.standing().state()))
            .filter(condition -> "True".equals(condition.status()))
            .map(
                condition ->
                    Duration.between(Instant.parse(condition.lastTransitionTime()), input.now()))
            .or(
                () ->
                    input
                        .snapshot()
                        .record()
                        .filter(any -> input.snapshot().workload().isEmpty())
                        .map(record -> Duration.between(record.meta().created(), input.now())))
            .orElse(Duration.ZERO);
    Duration slowest = decision.stalls() ? SLOWEST_WHILE_STALLED : SLOWEST_WHILE_MOVING;
    Duration eased = Collections.min(List.of(waited.dividedBy(10), slowest));
    return decision.recheckAfter(Collections.max(List.of(asked.get(), eased)));
  }
}
