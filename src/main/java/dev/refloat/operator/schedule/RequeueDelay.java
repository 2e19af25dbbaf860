package dev.refloat.operator.schedule;

import dev.refloat.api.State;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Done;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** How soon to look again while waiting: quickly at first, then less often. */
public final class RequeueDelay {
  private static final Duration AFTER_PERSIST = Duration.ofMillis(1);
  private static final Duration SLOWEST_WHILE_MOVING = Duration.ofSeconds(3);

  /** Well within the 15 s in which a held change must notice that its cause is gone. */
  private static final Duration SLOWEST_WHILE_STALLED = Duration.ofSeconds(8);

  private static final Duration AT_REST = Duration.ofMinutes(8);
  private static final Duration QUOTA_CATCHES_UP = Duration.ofSeconds(5);

  private RequeueDelay() {}

  /**
   * Returns the delay until the next pass, or empty at rest.
   *
   * @param written the child, if the pass has written it
   * @param state the one that status is about to show
   */
  public static Optional<Duration> of(
      RolloutContext context, Outcome outcome, Optional<Child> written, State state) {
    if (outcome instanceof Act act) {
      // Kubernetes reacts to an eviction or a new spec, and a watch then wakes the workload. An
      // earlier pass would find nothing new.
      boolean answered =
          act.write() instanceof Action.Evict
              || (context.snapshot().record().isEmpty()
                  && written.filter(child -> !child.observed()).isPresent());
      return answered ? Optional.of(Pace.USUAL.delay()) : act.nextPass();
    }
    if (outcome instanceof Wait wait) {
      return wait.assessment()
          .pace()
          .map(pace -> pace.slowsDown() ? slowed(context, pace.delay(), state) : pace.delay());
    }
    return outcome instanceof Done ? Optional.empty() : Optional.of(AFTER_PERSIST);
  }

  /** It varies, so that the workloads of a fleet do not all read anew in the same second. */
  public static Duration atRest() {
    return AT_REST.plusSeconds(ThreadLocalRandom.current().nextLong(AT_REST.toSeconds() / 2));
  }

  public static boolean isRest(Duration delay) {
    return delay.compareTo(AT_REST) >= 0;
  }

  /** A quota may still count an old pod that has just gone, and its changes wake nobody. */
  public static Optional<Duration> forNewWarnings(WorkloadStatus before, WorkloadStatus after) {
    return Optional.of(QUOTA_CATCHES_UP)
        .filter(any -> !before.warnings().containsAll(after.warnings()));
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
