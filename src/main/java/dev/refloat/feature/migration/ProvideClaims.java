package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.time.Instant;
import java.util.Optional;

/**
 * Steps 1 to 3 of a restore or a reseed. All that can fail is done while the pod runs. Its PVCs are
 * swapped once it has stopped.
 */
record ProvideClaims(Swap swap) {

  /** Empty while it is the gate's turn. */
  Optional<MoveStep> next() {
    DataMover mover = swap.mover();
    Optional<Pod> held = swap.pod().filter(pod -> swap.holds(pod) && pod.meta().deleting());
    Optional<MoveStep> preparing =
        reasonToUndo(held.isPresent())
            .map(swap::undo)
            .or(() -> swap.firstOf(swap.steps()::retainOld))
            .or(() -> restores() ? new SnapshotTargets(swap).next() : Optional.empty())
            .or(() -> obstacle().map(swap::held));
    if (preparing.isPresent()) {
      return preparing.map(MoveStep::sharing);
    }
    if (held.isEmpty() && !swap.podless()) {
      return Optional.of(
              mover.note(
                  swap.record(),
                  swap.plan().in(MigrationPlan.Phase.Copied, mover.context().now()),
                  "all is ready for " + swap.title()))
          .filter(any -> swap.plan().phase() == MigrationPlan.Phase.Copying);
    }
    // Nothing is read from the old volumes, so a pod that went with its node need not report its
    // end.
    if (held.filter(pod -> !pod.stopped() && !pod.lostWithNode()).isPresent()) {
      return held.map(
          pod -> mover.onLostNode(pod) ? mover.awaitLostNode(pod).sharing() : mover.awaitStop(pod));
    }
    return ensureOldTemplate(held).or(() -> Optional.of(beginSwap(held)));
  }

  /** What keeps the PVCs from being swapped. No pod goes while there is one. */
  Optional<String> obstacle() {
    return swap.obstacles().ofClaims()
        .or(
            () ->
                swap.otherUser()
                    .map(
                        pod ->
                            "pod "
                                + pod.name()
                                + " names a PVC of "
                                + swap.plan().pod()
                                + " too. Delete that pod"))
        .or(swap.obstacles()::tooManyMarks)
        .or(
            () ->
                swap.podless()
                    ? Optional.empty()
                    : swap.obstacles().noNodeWith(swap::targetVolume, Instant.MAX)
                        .map(
                            why ->
                                "pod "
                                    + swap.plan().pod()
                                    + " could not return, since "
                                    + why
                                    + ". Make such a node usable"));
  }

  private boolean restores() {
    return swap.plan().from() == ClaimSource.Snapshot;
  }

  private Optional<String> reasonToUndo(boolean down) {
    if (!swap.stillWanted()) {
      return Optional.of("it is no longer asked for");
    }
    if (swap.mayHaveHadPod() || (restores() && !swap.podless() && swap.pod().isEmpty())) {
      return Optional.of("its pod has come or gone");
    }
    if (swap.plan().moves().stream()
        .anyMatch(
            move -> swap.original(move).filter(claim -> !claim.meta().deleting()).isEmpty())) {
      return Optional.of("a PVC of it was deleted");
    }
    if (restores()) {
      return new SnapshotTargets(swap).reasonToUndo();
    }
    // The pod has its data still, and so returns on that.
    return down ? obstacle().or(swap.obstacles()::lackOfPeer) : Optional.empty();
  }

  /**
   * A pod that was lost under a partition would return on the template that is being given up, and
   * convert the restored data again. The gate sees to the pods that it takes itself.
   */
  private Optional<MoveStep> ensureOldTemplate(Optional<Pod> held) {
    DataMover mover = swap.mover();
    StatefulSet set = mover.set().orElseThrow();
    String words = "pod " + swap.plan().pod() + " is to return on the earlier template";
    if (!restores() || !mover.wants(swap.plan().pod())) {
      return Optional.empty();
    }
    if (!mover.hasAskedTemplate()) {
      return Optional.of(
          set.observed() ? mover.await(words).sharing() : mover.awaitBriskly(words, swap.since()));
    }
    int index =
        mover.context().snapshot().ordinal(swap.plan().pod()).orElseThrow() - set.firstOrdinal();
    boolean pinned = held.filter(pod -> pod.meta().finalizers().contains(Keys.CANARY)).isPresent();
    if (pinned
        || set.hasOneRevision()
        || !set.strategy().rolling()
        || index >= set.strategy().partition()) {
      return Optional.empty();
    }
    return Optional.of(
        mover.take(
            new Action.UpdateChild(
                set.closedWith(Closure.ON_DELETE), mover.context().desired().drift(set).template()),
            words));
  }

  private MoveStep beginSwap(Optional<Pod> held) {
    return swap.mover()
        .note(swap.record(), swap.verified(held), "replacing the PVCs of pod " + swap.plan().pod());
  }
}
