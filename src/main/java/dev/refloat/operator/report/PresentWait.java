package dev.refloat.operator.report;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.WorkloadStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a workload waits for, to tell one wait from the next. A condition cannot give that time:
 * Reconciling stays True from the first pod to the last approval. Nothing is decided by it.
 */
record PresentWait(
    String reason,
    Optional<String> rule,
    Optional<Integer> step,
    Optional<String> revision,
    boolean paused) {

  /** Empty for a workload that is Ready and not paused. */
  static Optional<PresentWait> of(
      List<WorkloadStatus.Condition> conditions,
      @Nullable RolloutStatus rollout,
      @Nullable String updateRevision) {
    Optional<RolloutStatus> gate = Optional.ofNullable(rollout);
    boolean paused = gate.filter(RolloutStatus::paused).isPresent();
    return conditions.stream()
        .filter(condition -> "True".equals(condition.status()))
        .filter(condition -> paused || !State.Ready.name().equals(condition.type()))
        .findFirst()
        .map(
            condition ->
                new PresentWait(
                    condition.reason(),
                    gate.map(RolloutStatus::blockedBy).map(RolloutStatus.Blocker::rule),
                    gate.map(RolloutStatus::step),
                    Optional.ofNullable(updateRevision),
                    paused));
  }

  /** When it began: now, unless the last status tells of the same wait. */
  String since(WorkloadStatus last, Instant now) {
    return of(last.conditions(), last.rollout(), last.updateRevision())
        .filter(this::equals)
        .map(same -> last.waitingSince())
        .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
  }
}
