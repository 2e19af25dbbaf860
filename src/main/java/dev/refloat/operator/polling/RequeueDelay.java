package dev.refloat.operator.polling;

import dev.refloat.api.State;
import dev.refloat.core.Act;
import dev.refloat.core.Done;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** How soon to look again while waiting: quickly at first, then less often. */
public final class RequeueDelay {
  private static final Duration AFTER_PERSIST = Duration.ofMillis(1);
  private static final Duration SLOWEST_WHILE_MOVING = Duration.ofSeconds(3);

  /** Well within the 15 s in which a held change must notice that its cause is gone. */
  private static final Duration SLOWEST_WHILE_STALLED = Duration.ofSeconds(8);

  private RequeueDelay() {}

  /** Empty at rest. The state is the one that status is about to show. */
  public static Optional<Duration> of(RolloutContext context, Outcome outcome, State state) {
    if (outcome instanceof Act act) {
      return act.nextPass();
    }
    if (outcome instanceof Wait wait) {
      return wait.assessment()
          .pace()
          .map(pace -> pace.slowsDown() ? slowed(context, pace.delay(), state) : pace.delay());
    }
    return outcome instanceof Done ? Optional.empty() : Optional.of(AFTER_PERSIST);
  }

  private static Duration slowed(RolloutContext context, Duration asked, State state) {
    Duration waited =
        context
            .snapshot()
            .workload()
            .flatMap(workload -> workload.status().condition(state))
            .filter(condition -> "True".equals(condition.status()))
            .map(
                condition ->
                    Duration.between(Instant.parse(condition.lastTransitionTime()), context.now()))
            .or(
                () ->
                    context
                        .snapshot()
                        .record()
                        .filter(any -> context.snapshot().workload().isEmpty())
                        .map(record -> Duration.between(record.meta().created(), context.now())))
            .orElse(Duration.ZERO);
    Duration slowest = state == State.Stalled ? SLOWEST_WHILE_STALLED : SLOWEST_WHILE_MOVING;
    return Collections.max(List.of(asked, Collections.min(List.of(waited.dividedBy(10), slowest))));
  }
}
