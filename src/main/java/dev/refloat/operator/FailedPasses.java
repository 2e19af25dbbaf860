package dev.refloat.operator;

import dev.refloat.core.Act;
import dev.refloat.kube.ApiException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts the passes of each workload that got nowhere, so that they slow down and show in status.
 */
final class FailedPasses {
  /** In a row. A few are routine, since controllers write to the same objects. */
  private static final int ROUTINE = 8;

  private record Streak(int passes, Instant since, int lastWrite) {}

  private final Map<Subject, Streak> streaks = new ConcurrentHashMap<>();

  /** Notes a pass that failed. Returns since when they have. */
  Instant failed(Subject subject, Instant now) {
    return streaks
        .merge(
            subject,
            new Streak(1, now, 0),
            (last, first) ->
                new Streak(
                    last.passes() + 1, last.passes() == 0 ? now : last.since(), last.lastWrite()))
        .since();
  }

  boolean routine(Subject subject) {
    Streak streak = streaks.get(subject);
    return streak == null || streak.passes() <= ROUTINE;
  }

  /**
   * Notes a pass that ended. A write names the version that it changes, so the same one again means
   * that the server took it and changed nothing. Throws once that is more than routine.
   */
  void ended(Subject subject, Act act, Instant now) {
    if (act.chore()) {
      forget(subject);
      return;
    }
    int write = act.write().hashCode();
    Streak streak =
        streaks.merge(
            subject,
            new Streak(0, now, write),
            (last, first) ->
                last.lastWrite() == write
                    ? new Streak(last.passes() + 1, last.since(), write)
                    : first);
    if (streak.passes() > ROUTINE) {
      throw new ApiException(
          ApiException.NO_ANSWER,
          "",
          "the server takes the write "
              + act.write().getClass().getSimpleName()
              + ", but it has no effect; look for an admission policy that undoes it");
    }
  }

  void forget(Subject subject) {
    streaks.remove(subject);
  }
}
