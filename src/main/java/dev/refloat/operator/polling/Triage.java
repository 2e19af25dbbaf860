package dev.refloat.operator.polling;

import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.operator.NextPass;
import dev.refloat.operator.WatchEntry;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** How soon a workload needs a pass, by what the watches last showed of it. */
public final class Triage {
  /** Claims are not watched, so a hand edit of their labels is put back only this often. */
  private static final Duration RESYNC = Duration.ofMinutes(10);

  private static final Duration SECOND = Duration.ofSeconds(1);

  /** Under overload many are Retrying, and must not crowd out a recovery. */
  private static final Set<String> CALM =
      Set.of(
          "",
          Reason.RolledOut.name(),
          Reason.Applying.name(),
          Reason.RollingOut.name(),
          Reason.Retrying.name());

  private Triage() {}

  /**
   * After a watch told of a change to the resource or its child.
   *
   * @param before the resource at the last such call; empty at first sight
   */
  public static NextPass afterEvent(
      Optional<WatchEntry> before, WatchEntry resource, Optional<WatchEntry> child) {
    boolean ready = resource.observed() && resource.reason().equals(Reason.RolledOut.name());
    if (!CALM.contains(resource.reason())) {
      return NextPass.now(Lane.URGENT);
    }
    if (before.isEmpty()) {
      boolean routine =
          resource.reason().isEmpty() || (ready && child.filter(WatchEntry::complete).isPresent());
      return NextPass.now(routine ? Lane.BULK : Lane.USUAL);
    }
    if (ready || child.isEmpty() || before.get().inputs() != resource.inputs()) {
      return NextPass.now(Lane.USUAL);
    }
    if (!child.get().observed()) {
      // Its controller is about to write the status, which is another event.
      return new NextPass(Lane.PROGRESS, SECOND);
    }
    // An edit of a workload that lacked pods may be their cure, which must not wait for its turn.
    boolean news =
        child.get().complete()
            || child.get().awaitsGate()
            || !resource.observed()
            || (resource.reason().equals(Reason.Applying.name()) && resource.shortOfPods());
    return NextPass.now(news ? Lane.USUAL : Lane.PROGRESS);
  }

  /** After a pass, by what it found and when it asks to look again; never, at rest. */
  public static NextPass afterPass(Optional<Duration> recheck, Reason reason) {
    return recheck
        .map(delay -> new NextPass(lane(delay, reason), delay))
        .orElse(new NextPass(Lane.RESYNC, RESYNC));
  }

  private static Lane lane(Duration delay, Reason reason) {
    if (reason == Reason.Recreating || reason == Reason.Recovering) {
      return Lane.URGENT;
    }
    // A hold must notice within 15 s that its cause is gone, however busy the fleet is.
    return delay.compareTo(SECOND) < 0 || reason.state() == State.Stalled
        ? Lane.USUAL
        : Lane.PROGRESS;
  }
}
