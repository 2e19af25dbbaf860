package dev.refloat.feature.snapshots;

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
import java.util.OptionalInt;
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
        || context.snapshot().record().isPresent()
        || NamespaceEnds.isSo(context.snapshot())) {
      return Optional.empty();
    }
    Optional<FailedSnapshot> failed = FailedSnapshot.inForce(context, set);
    if (failed.isEmpty()) {
      return Optional.empty();
    }
    StatusMessage status = failed.get().status(context);
    if (isAboutToReturn(context, set, failed.get().pod())) {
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
        && set.wants(context.snapshot().ordinal(held.pod().name()).orElseThrow())
        && !new OutdatedPods(set, ordinals).beyondController(ordinals.index(held.pod()))
        && context.snapshot().history().stream()
            .anyMatch(
                each ->
                    each.meta().name().equals(revision) && set.misfit(each.template()).isEmpty());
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
      return Optional.of(new Act(SnapshotHold.HOLD.lift(List.of(pod)), status));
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

  /** The controller would take any old pod above the partition, so that goes above them all. */
  private static Optional<Outcome> close(
      RolloutContext context, StatefulSet set, Pod pod, StatusMessage status) {
    Ordinals ordinals = Ordinals.of(context, set);
    long highest =
        Stream.concat(
                Stream.of(pod),
                context.snapshot().podsOf(set).stream()
                    .filter(
                        other ->
                            !set.hasUpdateRevision(other)
                                && context.snapshot().ordinal(other.name()).isPresent()))
            .mapToLong(ordinals::index)
            .max()
            .orElseThrow();
    // A missing pod may have had the new template, and comes at once under the present strategy.
    boolean otherComes =
        set.parallel()
            && context.snapshot().facts().creationFailure().isEmpty()
            && LongStream.range(0, Math.min(highest, set.replicas()))
                .anyMatch(index -> isCreatedNext(context, set, ordinals.name(index)));
    if (otherComes) {
      return Optional.empty();
    }
    return new StrategyWrite(Rollout.duringHold(context, set, status), Assessment::outcome)
        .closeForPod(new Closure.Partition((int) highest + 1));
  }

  private static boolean isAboutToReturn(RolloutContext context, StatefulSet set, String pod) {
    OptionalInt ordinal = context.snapshot().ordinal(pod);
    if (ordinal.isEmpty() || !set.wants(ordinal.getAsInt()) || !set.strategy().rolling()) {
      return false;
    }
    return ordinal.getAsInt() - set.firstOrdinal() < set.strategy().partition()
        && context.snapshot().facts().creationFailure().isEmpty()
        && isCreatedNext(context, set, pod);
  }

  /**
   * Whether the pod is gone, and nothing is known that keeps the controller from creating it now.
   */
  private static boolean isCreatedNext(RolloutContext context, StatefulSet set, String pod) {
    Snapshot snapshot = context.snapshot();
    Ordinals ordinals = Ordinals.of(context, set);
    long index = (long) snapshot.ordinal(pod).orElseThrow() - set.firstOrdinal();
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
