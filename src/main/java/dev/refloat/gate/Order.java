package dev.refloat.gate;

import dev.refloat.core.stage.CanaryProgress;
import java.util.Collection;
import java.util.Comparator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Which pod goes first. */
final class Order {
  private Order() {}

  /**
   * Broken pods go first, then other unready pods, then Ready ones. Among the Ready pods, one that
   * keeps the others waiting comes first, unless new PVCs fix the order. A scale-down is next,
   * since it spares its pod a restart. Then come the pods that go from the lowest ordinal up, and
   * then those that a feature puts first. The rest go zone by zone: the zone that is begun comes
   * first, and zones with a leader come last. Within a zone, followers go before leaders, and the
   * highest ordinal goes first, as with the controller.
   */
  static Comparator<Candidate> of(SetRollout rollout, Collection<Candidate> all) {
    Function<Candidate, String> zone =
        candidate ->
            isFree(candidate) ? CanaryProgress.zoneOf(rollout.context(), candidate.pod()) : "";
    Set<Long> leaders =
        all.stream()
            .filter(candidate -> isFree(candidate) && rollout.goesLast(candidate.pod()))
            .map(Candidate::index)
            .collect(Collectors.toSet());
    Set<String> led =
        all.stream()
            .filter(candidate -> leaders.contains(candidate.index()))
            .map(zone)
            .collect(Collectors.toSet());
    // A reseed goes early only so as not to wait, but new PVCs must come from the lowest pod up.
    boolean orderIsFree =
        all.stream().noneMatch(candidate -> ascends(candidate) && !candidate.cause().isRequested());
    String begun = rollout.stages().map(progress -> progress.state().zone()).orElse("");
    return Comparator.comparing(Candidate::ready)
        .thenComparing(candidate -> !candidate.ready() && !candidate.pod().visiblyBroken())
        .thenComparing(
            candidate ->
                !(orderIsFree && candidate.ready() && rollout.keepsOthersWaiting(candidate.pod())))
        .thenComparing(candidate -> !candidate.cause().scalesDown())
        .thenComparing(candidate -> !ascends(candidate))
        .thenComparing(candidate -> !(isFree(candidate) && rollout.goesFirst(candidate.pod())))
        .thenComparing(candidate -> begun.isEmpty() || !zone.apply(candidate).equals(begun))
        .thenComparing(candidate -> led.contains(zone.apply(candidate)))
        .thenComparing(zone)
        .thenComparing(candidate -> leaders.contains(candidate.index()))
        .thenComparingLong(
            candidate -> ascends(candidate) ? candidate.index() : -candidate.index());
  }

  private static boolean isFree(Candidate candidate) {
    return candidate.ready() && !ascends(candidate);
  }

  private static boolean ascends(Candidate candidate) {
    return candidate.ready() && candidate.cause().lowestFirst();
  }
}
