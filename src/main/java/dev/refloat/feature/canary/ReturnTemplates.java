package dev.refloat.feature.canary;

import dev.refloat.api.Keys;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * On which template each ordinal must return, and under which strategy it would. An index counts
 * from the first ordinal.
 */
final class ReturnTemplates {
  /**
   * How long a canary lets an old pod return first. That pod may never, as when its node is lost.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final RolloutContext context;
  private final StatefulSet set;
  private final int count;
  private final Predicate<Pod> onWantedTemplate;
  private final Set<String> remembered;
  private final Map<Integer, Pod> pods = new TreeMap<>();

  /**
   * For the live set, if it had that count and were rolling out the template that the predicate
   * tells.
   */
  ReturnTemplates(
      RolloutContext context, StatefulSet set, int count, Predicate<Pod> onWantedTemplate) {
    this.context = context;
    this.set = set;
    this.count = count;
    this.onWantedTemplate = onWantedTemplate;
    this.remembered = CanaryStage.remembered(context, set);
    // By name and not by owner, since a recreate hands no terminating pod to the new set.
    context
        .snapshot()
        .pods()
        .forEach(
            pod ->
                context.snapshot().ordinal(pod.name()).stream()
                    .map(ordinal -> ordinal - set.firstOrdinal())
                    .filter(index -> index >= 0 && index < count)
                    .forEach(index -> pods.put(index, pod)));
  }

  static ReturnTemplates of(RolloutContext context, StatefulSet set) {
    return context.once(
        ReturnTemplates.class,
        set,
        () -> new ReturnTemplates(context, set, set.replicas(), set::hasUpdateRevision));
  }

  boolean needsNew(int index) {
    Pod pod = pods.get(index);
    if (pod != null && (Pins.isPinned(pod) || isAhead(pod) || !pod.meta().deleting())) {
      return Pins.isPinned(pod) || isAhead(pod);
    }
    // A pod that is away above a partition was taken for the new template, or had it.
    return remembered.contains(Integer.toString(set.firstOrdinal() + index))
        || (index < set.replicas()
            && !set.hasOneRevision()
            && set.strategy().rolling()
            && index >= set.strategy().partition()
            && !returnsToEarlierGoodTemplate());
  }

  /**
   * Whether the set is going from its good template back to an earlier one. A missing or
   * terminating pod then has had no unproven template, and the next release must not count it as a
   * canary.
   */
  private boolean returnsToEarlierGoodTemplate() {
    return Revisions.currentIsGood(context, set)
        && GoodTemplate.wasEverGood(context, set, set.updateRevision());
  }

  /** Whether the pod has left the set's current revision. */
  boolean isAhead(Pod pod) {
    return !pod.revision().equals(set.currentRevision());
  }

  /**
   * The partition under which each pod returns as it must, and the controller takes none. It is the
   * count if all are old.
   */
  OptionalInt partition() {
    int first = indexes().filter(this::needsNew).findFirst().orElse(count);
    return IntStream.range(first, count)
            .allMatch(
                index ->
                    needsNew(index)
                        && (isAway(index) || at(index).filter(onWantedTemplate).isPresent()))
        ? OptionalInt.of(first)
        : OptionalInt.empty();
  }

  /** The pods that a partition above all would bring back on an older template. */
  List<Pod> unpinned() {
    return pods.values().stream()
        .filter(pod -> isAhead(pod) && !Pins.isPinned(pod) && !pod.meta().deleting())
        .toList();
  }

  boolean anyPinned() {
    return pods.values().stream().anyMatch(Pins::isPinned);
  }

  /** Whether an old pod that stays has a higher index. */
  boolean hasOldPodAbove(long index) {
    return indexes().anyMatch(higher -> higher > index && !needsNew(higher) && !isAway(higher));
  }

  /** Whether the partition is about to bring back an old pod. OnDelete would bring it back new. */
  boolean awaitsOldPod() {
    return set.strategy().rolling() && away().anyMatch(index -> !needsNew(index));
  }

  /**
   * The strategy where no partition fits. If an old pod and an updated one are due together, the
   * updated one wins.
   */
  Closure closure() {
    // Once its pin is lifted, nothing but OnDelete keeps a pod from returning old.
    boolean missingNew =
        (set.strategy().rolling() ? next() : away())
            .anyMatch(index -> needsNew(index) && at(index).filter(Pins::isPinned).isEmpty());
    return missingNew || !mayReturn().isEmpty() ? Closure.ON_DELETE : Closure.ALL;
  }

  /**
   * The pinned pods that have stopped, and that the controller would create at once. A stopped pod
   * whose PVC has been Terminating for a while also loses its pin. Otherwise the move would wait
   * for the PVC, the pin for a crashing lower pod, and that pod's cure for the move.
   */
  List<Pod> mayReturn() {
    boolean oldOneFirst = next().anyMatch(index -> !needsNew(index));
    Stream<Pod> due =
        next()
            .filter(
                index -> set.parallel() || IntStream.range(0, index).allMatch(this::isAvailable))
            .mapToObj(this::at)
            .flatMap(Optional::stream)
            .filter(ReturnTemplates::hasOnlyPinLeft)
            .filter(pod -> !oldOneFirst || context.now().isAfter(pod.stoppedAt().plus(PATIENCE)));
    Stream<Pod> inTheWay =
        pods.values().stream().filter(pod -> hasOnlyPinLeft(pod) && blocksClaimDeletion(pod));
    return Stream.concat(due, inTheWay).distinct().toList();
  }

  private static boolean hasOnlyPinLeft(Pod pod) {
    return pod.onlyFinalizersLeft() && pod.meta().finalizers().equals(List.of(Keys.CANARY));
  }

  private boolean blocksClaimDeletion(Pod pod) {
    return context
        .snapshot()
        .terminatingClaimOf(List.of(pod))
        .flatMap(claim -> claim.meta().deletion())
        .filter(since -> context.now().isAfter(since.plus(PATIENCE)))
        .isPresent();
  }

  IntStream away() {
    return indexes().filter(this::isAway);
  }

  /** By a finalizer, or under OrderedReady by a lower pod that fails. */
  boolean isKeptFromReturning(int index) {
    return at(index).filter(pod -> !pod.meta().finalizers().isEmpty()).isPresent()
        || (!set.parallel()
            && IntStream.range(0, index)
                .anyMatch(
                    lower -> at(lower).filter(pod -> pod.stays() && pod.fails()).isPresent()));
  }

  boolean isAvailable(int index) {
    return at(index).filter(pod -> pod.available(set.minReady(), context.now())).isPresent();
  }

  /** The pods that are away, and that the controller would create next. */
  private IntStream next() {
    return set.parallel() ? away() : away().limit(1);
  }

  private boolean isAway(int index) {
    return at(index).filter(pod -> !pod.meta().deleting()).isEmpty();
  }

  private Optional<Pod> at(int index) {
    return Optional.ofNullable(pods.get(index));
  }

  private IntStream indexes() {
    return IntStream.range(0, count);
  }
}
