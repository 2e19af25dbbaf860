package dev.refloat.feature.snapshots;

import dev.refloat.api.Keys;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.drive.StrategyWrite;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Brings a pod whose snapshot has failed back on its old template. Only a partition above it does
 * that. So from that write until the pod exists again, no later phase gets a pass in which it could
 * change the strategy.
 */
public final class ReturnAsItWas implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)
        || !context.desired().owns(set)
        || set.meta().deleting()
        || isAboutToBeReplaced(context, set)
        || NamespaceEnds.isSo(context.snapshot())) {
      return Optional.empty();
    }
    Optional<FailedSnapshot> failed = FailedSnapshot.inForce(context, set);
    if (failed.isEmpty()) {
      return Optional.empty();
    }
    StatusMessage status = failed.get().status(context);
    // A recreate must go on, since it wakes a controller that has not heard of the pod's end.
    if (context.snapshot().record().isEmpty()
        && set.strategy().rolling()
        && isCreatingBelow(context, set, set.strategy().partition())) {
      return Optional.of(new Wait(status));
    }
    return HeldPod.allOf(context).stream()
        .filter(held -> failed.get().givesUp(held, set))
        .flatMap(held -> next(held, set, status).stream())
        .findFirst();
  }

  /**
   * Kubernetes gives a pod below the partition the set's current revision. For a pod that an
   * overtaken release has reached, that would be an older template than it had.
   */
  static boolean isPossible(HeldPod held, StatefulSet set) {
    RolloutContext context = held.context();
    Ordinals ordinals = Ordinals.of(context, set);
    String revision = held.pod().revision();
    return revision.equals(set.currentRevision())
        && !set.hasOneRevision()
        && !coversMissingPod(context, set, held.pod())
        && set.wants(context.snapshot().ordinal(held.pod().name()).orElseThrow())
        && !new OutdatedPods(set, ordinals).beyondController(ordinals.index(held.pod()))
        && context.snapshot().history().stream()
            .anyMatch(
                each ->
                    each.meta().name().equals(revision) && set.misfit(each.template()).isEmpty());
  }

  /** The end of a recreate waits for a held pod, so that does not wait for the end. */
  private static boolean isAboutToBeReplaced(RolloutContext context, StatefulSet set) {
    return set.meta().annotation(Keys.INTERIM).isPresent()
        || context
            .snapshot()
            .record()
            .filter(record -> record.plan().oldUid().equals(set.uid()))
            .isPresent();
  }

  private static Optional<Outcome> next(HeldPod held, StatefulSet set, StatusMessage status) {
    RolloutContext context = held.context();
    Pod pod = held.pod();
    Optional<Action.Write> discard = held.discard();
    if (discard.isPresent()) {
      return Optional.of(new Act(discard.get(), status));
    }
    if (!set.observed()) {
      return Optional.of(new Wait(status));
    }
    if (!isPossible(held, set)) {
      return held.wouldReturnOlder(set)
          ? Optional.empty()
          : Optional.of(new Act(SnapshotHold.HOLD.lift(List.of(pod)), status));
    }
    Ordinals ordinals = Ordinals.of(context, set);
    // The partition would have to stay until the lower pods are available, and they may need
    // another strategy for that.
    if (!ordinals.wouldReturnNow(pod)) {
      return Optional.empty();
    }
    if (!set.strategy().rolling() || ordinals.index(pod) >= set.strategy().partition()) {
      return close(context, set, pod, status);
    }
    // Another hold, such as a canary's, would bring it back on the new template.
    HoldsPods holder =
        context.features().all(HoldsPods.class).stream()
            .filter(other -> other.holds(pod) && !(other instanceof SnapshotHold))
            .findFirst()
            .orElse(SnapshotHold.HOLD);
    return Optional.of(new Act(holder.lift(List.of(pod)), status));
  }

  private static Optional<Outcome> close(
      RolloutContext context, StatefulSet set, Pod pod, StatusMessage status) {
    int partition = partitionFor(context, set, pod);
    // A missing pod may have had the new template, and comes at once under the present strategy.
    if (isCreatingBelow(context, set, partition)) {
      return Optional.empty();
    }
    return new StrategyWrite(Rollout.duringHold(context, set, status), Assessment::outcome)
        .closeForPod(new Closure.Partition(partition));
  }

  /** The controller would take any old pod above the partition, so that goes above them all. */
  private static int partitionFor(RolloutContext context, StatefulSet set, Pod pod) {
    Ordinals ordinals = Ordinals.of(context, set);
    Stream<Pod> old =
        ordinals.wanted().stream()
            .filter(other -> !set.hasUpdateRevision(other) && !other.meta().deleting());
    return 1
        + (int) Stream.concat(Stream.of(pod), old).mapToLong(ordinals::index).max().orElseThrow();
  }

  /**
   * Whether the partition would cover a pod that is missing until this one is Ready, and so stay
   * for it. Nothing tells which template that pod had.
   */
  private static boolean coversMissingPod(RolloutContext context, StatefulSet set, Pod pod) {
    Ordinals ordinals = Ordinals.of(context, set);
    long from =
        Math.max(
            ordinals.index(pod) + 1, set.strategy().rolling() ? set.strategy().partition() : 0);
    return !set.parallel()
        && LongStream.range(from, partitionFor(context, set, pod))
            .anyMatch(
                index ->
                    ordinals.at(index).isEmpty()
                        && !existsOnCurrentRevision(context, set, ordinals.name(index)));
  }

  /** A recreated set adopts no pod that is terminating, but the pod still shows its template. */
  private static boolean existsOnCurrentRevision(
      RolloutContext context, StatefulSet set, String name) {
    return context.snapshot().pods().stream()
        .anyMatch(pod -> pod.name().equals(name) && pod.revision().equals(set.currentRevision()));
  }

  private static boolean isCreatingBelow(RolloutContext context, StatefulSet set, int partition) {
    Ordinals ordinals = Ordinals.of(context, set);
    return context.snapshot().facts().creationFailure().isEmpty()
        && ordinals.down().headSet((long) partition).stream()
            .anyMatch(index -> isCreatedNext(context, set, index));
  }

  /**
   * Whether the pod is gone, and nothing is known that keeps the controller from creating it now.
   */
  private static boolean isCreatedNext(RolloutContext context, StatefulSet set, long index) {
    Snapshot snapshot = context.snapshot();
    Ordinals ordinals = Ordinals.of(context, set);
    String pod = ordinals.name(index);
    return snapshot.pods().stream()
            .noneMatch(
                other ->
                    other.name().equals(pod)
                        && !(other.onlyFinalizersLeft() && other.meta().finalizers().isEmpty()))
        && (set.parallel() || ordinals.down().lower(index) == null)
        && !new OutdatedPods(set, ordinals).beyondController(index)
        && snapshot.claimsOf(set).stream()
            .noneMatch(claim -> claim.pod().equals(pod) && claim.live().doomed());
  }
}
