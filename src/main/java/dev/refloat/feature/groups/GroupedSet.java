package dev.refloat.feature.groups;

import dev.refloat.api.GroupTurn;
import dev.refloat.api.Workload;
import dev.refloat.workload.Drain;
import dev.refloat.workload.DrainAnswer;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Promotion;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * One set of a group, as it was read.
 *
 * @param sets its StatefulSet and, during a recreate, the one before it
 * @param pods those that have its name and an ordinal
 * @param turn what it has told this group
 */
record GroupedSet(Workload workload, List<StatefulSet> sets, List<Pod> pods, GroupTurn turn) {
  String name() {
    return workload.meta().name();
  }

  Optional<GroupTurn.Request> request() {
    // No pass works on such a resource, so nothing would withdraw its request.
    return Optional.ofNullable(turn.request()).filter(any -> workload.beyondLimits().isEmpty());
  }

  Optional<Drain> drainOf(String pod, Instant now) {
    return Drain.among(pods, now).stream()
        .filter(drain -> drain.pod().name().equals(pod))
        .findFirst();
  }

  Optional<Promotion> promotion() {
    return sets.stream().findFirst().flatMap(StatefulSet::promotion);
  }

  /**
   * The pods that count as down, by name, each with the words that complete "Pod db-2". This is the
   * only place that says so.
   */
  Map<String, String> down(Instant now) {
    Map<String, String> down = new TreeMap<>();
    turn.away().forEach(pod -> down.put(pod, "does not count as back yet"));
    turn.unchecked().forEach(pod -> down.put(pod, "has not passed its checks"));
    down.putAll(unavailable(now));
    return down;
  }

  /**
   * The pods that are available, and count as down only because their set's status lists them: they
   * lack their checks, or are leaving or joining.
   */
  Set<String> upButCountedDown(Instant now) {
    Set<String> names = new HashSet<>(down(now).keySet());
    names.retainAll(pods.stream().map(Pod::name).toList());
    names.removeAll(unavailable(now).keySet());
    return names;
  }

  boolean isUpButCountedDown(String pod, Instant now) {
    // Sorting asks this of every pod, so the short lists are looked at first.
    return (turn.away().contains(pod) || turn.unchecked().contains(pod))
        && upButCountedDown(now).contains(pod);
  }

  private Map<String, String> unavailable(Instant now) {
    Map<String, String> down = new TreeMap<>();
    Set<String> missing = wantedPods();
    Duration minReady = sets.stream().findFirst().map(StatefulSet::minReady).orElse(Duration.ZERO);
    for (Pod pod : pods) {
      boolean wanted = missing.remove(pod.name());
      if (pod.meta().deleting()) {
        down.put(pod.name(), "is terminating");
      } else if (!wanted && !sets.isEmpty()) {
        down.put(pod.name(), "is being removed");
      } else if (!pod.available(minReady, now)) {
        down.put(pod.name(), "is not available");
      } else if (DrainAnswer.countsAsDown(pod, now)) {
        down.put(pod.name(), "is being drained");
      }
    }
    missing.forEach(pod -> down.put(pod, "does not exist"));
    return down;
  }

  /** A resource that has never had working pods and has no StatefulSet lacks nothing. */
  private Set<String> wantedPods() {
    Set<String> names = new HashSet<>();
    sets.forEach(set -> names.addAll(podNames(set.firstOrdinal(), set.replicas())));
    if (sets.isEmpty() && workload.status().tracking().goodTemplate() != null) {
      Integer last = workload.status().tracking().replicas();
      names.addAll(
          podNames(
              workload.spec().at("/ordinals/start").asInt(),
              workload.replicas().orElse(last == null ? 1 : last)));
    }
    return names;
  }

  /** It stops a little above the highest pod, since the count may be any number. */
  private List<String> podNames(long first, int replicas) {
    long highest =
        pods.stream()
            .mapToLong(pod -> Long.parseLong(pod.name().substring(name().length() + 1)))
            .max()
            .orElse(first);
    return LongStream.range(first, first + replicas)
        .takeWhile(ordinal -> ordinal <= highest + Turns.MOST_LISTED)
        .mapToObj(ordinal -> name() + "-" + ordinal)
        .toList();
  }

  /** With no pod down but those that are seen to be. */
  GroupedSet withoutReportedPods() {
    return new GroupedSet(
        workload,
        sets,
        pods,
        new GroupTurn(
            turn.group(), turn.request(), turn.releasing(), turn.failed(), List.of(), List.of()));
  }
}
