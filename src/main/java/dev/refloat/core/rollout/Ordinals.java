package dev.refloat.core.rollout;

import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A StatefulSet's own pods by ordinal, as its controller sees them. */
public final class Ordinals {
  private final StatefulSet set;
  private final NavigableSet<Long> down = new TreeSet<>();
  private final NavigableMap<Long, Pod> pods = new TreeMap<>();

  private final Set<String> moving;
  private final boolean rolledBack;

  public Ordinals(RolloutContext context, StatefulSet set, List<Pod> owned) {
    this.set = set;
    this.rolledBack = context.ifResource().flatMap(DesiredState::rolledBack).isPresent();
    this.moving = rolledBack ? Set.of() : ClaimReplacement.of(context).podsToRestart(context, set);
    for (Pod pod : owned) {
      context
          .snapshot()
          .ordinal(pod.name())
          .ifPresent(ordinal -> pods.put((long) ordinal - set.firstOrdinal(), pod));
    }
    Duration minReady = set.minReady();
    LongStream.range(0, set.replicas())
        .filter(index -> at(index).filter(pod -> pod.available(minReady, context.now())).isEmpty())
        .forEach(down::add);
  }

  public static Ordinals of(RolloutContext context, StatefulSet set) {
    return context.once(
        Ordinals.class, set, () -> new Ordinals(context, set, context.snapshot().podsOf(set)));
  }

  public StatefulSet set() {
    return set;
  }

  /** The pods that the set wants and has, lowest first. */
  public Collection<Pod> wanted() {
    return pods.subMap(0L, (long) set.replicas()).values();
  }

  /** Those of them at or above a partition. */
  public Collection<Pod> from(int partition) {
    return pods.subMap((long) Math.min(partition, set.replicas()), (long) set.replicas()).values();
  }

  /** The pods that a scale-down has yet to remove. */
  public List<Pod> allSurplus() {
    return Stream.concat(
            pods.headMap(0L).values().stream(),
            pods.tailMap((long) set.replicas()).values().stream())
        .toList();
  }

  /** A pod's ordinal, counted from the set's first. */
  public long index(Pod pod) {
    return Long.parseLong(pod.name().substring(set.meta().name().length() + 1))
        - set.firstOrdinal();
  }

  public Optional<Pod> at(long index) {
    return Optional.ofNullable(pods.get(index));
  }

  /** The indexes of the wanted pods that are missing or not available. */
  public NavigableSet<Long> down() {
    return down;
  }

  /** Whether the change was given up, so that no pod goes but to get the last good template. */
  public boolean rolledBack() {
    return rolledBack;
  }

  /** Whether a claim of that pod is to be replaced by a copy. */
  public boolean moves(Pod pod) {
    return moving.contains(pod.name());
  }

  /** Whether a wanted pod in that range of indexes is gone or going. */
  public boolean anyAway(int from, int toExclusive) {
    return down.stream()
        .anyMatch(
            index ->
                index >= from
                    && index < toExclusive
                    && at(index).filter(pod -> !pod.meta().deleting()).isEmpty());
  }

  public Optional<Pod> surplus() {
    return allSurplus().stream().findFirst();
  }

  public boolean complete() {
    return wanted().size() == set.replicas();
  }

  /** The name of the lowest pod that is not available. A missing pod counts. */
  public Optional<String> firstUnavailable() {
    return down.stream().findFirst().map(this::name);
  }

  public Optional<String> firstMissing() {
    return IntStream.range(0, set.replicas())
        .filter(index -> !pods.containsKey((long) index))
        .mapToObj(this::name)
        .findFirst();
  }

  public String name(long index) {
    return set.meta().name() + "-" + (set.firstOrdinal() + index);
  }

  /**
   * With no rollingUpdate block, the controller gives the current revision to as many of the lowest
   * ordinals as it last counted pods on it. It does not count a pod that is terminating, but not
   * every pod spends time in that state.
   */
  public boolean wouldReturnUpdated(Pod pod) {
    if (!set.strategy().rolling() || set.strategy().hasPartition() || set.hasOneRevision()) {
      return true;
    }
    long counted =
        pods.values().stream()
            .filter(
                other -> other.revision().equals(set.currentRevision()) && !other.meta().deleting())
            .filter(other -> !other.equals(pod) || pod.goesAtOnce())
            .count();
    return !pods.headMap(counted).containsValue(pod);
  }

  /** Under OrderedReady a pod returns only while all below it are available. */
  public boolean wouldReturnNow(Pod pod) {
    return set.parallel() || down.lower(index(pod)) == null;
  }
}
