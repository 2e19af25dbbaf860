package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.Volume;
import java.time.Duration;
import java.util.Optional;

/**
 * The writes to a swap's PVCs and volumes that several phases need. Each is empty once it is done.
 */
record SwapSteps(Swap swap) {
  private static final Duration FOR_A_CLAIM_TO_GO = Duration.ofMinutes(1);

  Optional<MoveStep> retainOld(MigrationPlan.Move move) {
    return isMissedByReseed(move.oldVolume())
        ? Optional.empty()
        : swap.volumes().retain(move.oldVolume());
  }

  /** A reseed is the way out for a PVC whose volume is gone, so it does without that. */
  private boolean isMissedByReseed(String volume) {
    return swap.plan().from() == ClaimSource.Empty
        && mover().storage().volumes().isPresent()
        && mover().storage().volume(volume).isEmpty();
  }

  /** Only while the old one is there: else the copy may be all that is left. */
  private Optional<Volume> spareCopy(MigrationPlan.Move move) {
    return mover()
        .storage()
        .volume(move.newVolume())
        .filter(any -> mover().storage().volume(move.oldVolume()).isPresent());
  }

  /** A copy that is reserved for the name would be taken by the next claim that has it. */
  Optional<MoveStep> unreserveCopy(MigrationPlan.Move move) {
    return spareCopy(move)
        .filter(copy -> copy.isFor(mover().namespace(), move.claim()) && copy.claimUid().isEmpty())
        .map(
            copy ->
                mover()
                    .take(
                        MoveWrites.reserveVolume(
                            copy.meta(),
                            mover().namespace(),
                            move.next(),
                            Optional.of(move.nextUid())),
                        "releasing volume " + move.newVolume()));
  }

  /** A target that is Terminating is not waited for: no later move needs its name. */
  Optional<MoveStep> dropCopy(MigrationPlan.Move move) {
    Optional<Volume> old = mover().storage().volume(move.oldVolume());
    return spareCopy(move)
        .filter(copy -> copy.isFor(mover().namespace(), move.next()))
        .flatMap(
            copy ->
                old.filter(copy::sameStorageAs).isPresent()
                    ? swap.volumes().retainForGood(copy)
                    : swap.volumes().restorePolicy(copy))
        .or(
            () ->
                swap.next(move)
                    .filter(next -> old.isPresent() && !next.meta().deleting())
                    .map(next -> swap.volumes().discard(next, old)));
  }

  /** Empty once the claim's name is free, or a new claim has it. */
  Optional<MoveStep> awaitOriginalGone(MigrationPlan.Move move) {
    if (swap.original(move).filter(Claim::staysLost).isPresent()) {
      return swap.original(move).map(swap.volumes()::awaitBound);
    }
    if (swap.original(move).isPresent()) {
      // A scheduler that had not heard of the delete has placed it, and no kubelet will start it.
      return swap.pod()
          .filter(pod -> !pod.node().isEmpty() && !pod.started() && !pod.meta().deleting())
          .map(
              pod ->
                  mover().take(Writes.deletePod(pod.meta()), "removing a pod that came too early"))
          .or(() -> Optional.of(awaitUnused(move)));
    }
    return Optional.empty();
  }

  /** Kubernetes keeps a deleted PVC for as long as a pod names it, even one that has stopped. */
  private MoveStep awaitUnused(MigrationPlan.Move move) {
    String old = "the old PVC " + move.claim();
    String user =
        swap.otherUser()
            .map(pod -> ", which pod " + pod.name() + " keeps. Delete that pod")
            .orElse("");
    boolean overdue =
        swap.original(move)
            .flatMap(claim -> claim.meta().deletion())
            .filter(since -> mover().olderThan(since, FOR_A_CLAIM_TO_GO))
            .isPresent();
    if (!overdue) {
      return mover().awaitBriskly("waiting for " + old + " to go" + user, swap.since());
    }
    if (!user.isEmpty()) {
      return mover().held("it waits for " + old + user);
    }
    return mover()
        .held(
            swap.pod()
                .filter(Pod::onlyFinalizersLeft)
                .flatMap(pod -> keptBy(pod, old))
                .orElse(
                    "%s is still Terminating. See why: kubectl -n %s describe pvc %s"
                        .formatted(old, mover().namespace(), move.claim())));
  }

  private static Optional<String> keptBy(Pod stopped, String claim) {
    return stopped.meta().finalizers().stream()
        .filter(name -> !name.startsWith(Keys.PREFIX))
        .findFirst()
        .map(
            name ->
                "pod %s has stopped, but keeps %s while it has the finalizer %s. Have its owner remove that"
                    .formatted(stopped.name(), claim, name));
  }

  /** Empty once the claim is there again, and bound to the volume that is reserved for it. */
  Optional<MoveStep> rebind(MigrationPlan.Move move, Volume volume, NewClaim wanted) {
    if (swap.original(move).isPresent()) {
      return awaitOriginalGone(move);
    }
    Optional<Claim> claim = mover().storage().claim(move.claim());
    if (claim.isEmpty()) {
      // The controller would too, but not for a pod that it no longer wants, or has made already.
      return Optional.of(
          mover()
              .take(
                  new Action.Create(
                      ApiType.CLAIM, wanted.on(volume.meta().name(), volume.storageClass())),
                  "creating PVC " + move.claim() + " again"));
    }
    if (!claim.get().volumeName().isEmpty()
        && !claim.get().volumeName().equals(volume.meta().name())) {
      return Optional.of(
          mover()
              .held(
                  "PVC "
                      + move.claim()
                      + " was given another volume than "
                      + volume.meta().name()
                      + ", which has the data and is kept. Scale down past its pod, save what was"
                      + " written since, and free the PVC's name; Refloat then binds the kept"
                      + " volume to it"));
    }
    return claim.get().bound()
        ? Optional.empty()
        : Optional.of(swap.volumes().awaitBound(claim.get()));
  }

  /**
   * Empty once that volume has a claim that stays, its own or a retired one, and its policy back.
   */
  Optional<MoveStep> settle(MigrationPlan.Move move, String name) {
    if (isMissedByReseed(name)) {
      return Optional.empty();
    }
    Optional<Claim> own =
        mover().storage().claim(move.claim()).filter(claim -> claim.volumeName().equals(name));
    if (own.filter(claim -> claim.doomed() || goesWithSet(claim)).isPresent()) {
      return Optional.of(
          mover()
              .await(
                  "waiting for PVC " + move.claim() + " to go, whose volume " + name + " is kept"));
    }
    if (own.filter(claim -> !claim.bound()).isPresent()) {
      return own.map(swap.volumes()::awaitBound);
    }
    return mover()
        .storage()
        .volume(name)
        .flatMap(
            volume ->
                own.isPresent()
                    ? swap.volumes()
                        .carryPolicy(volume, name.equals(move.newVolume()) ? move.policy() : "")
                    : retire(move, volume));
  }

  private boolean goesWithSet(Claim claim) {
    // With its resource gone, the garbage collector is about to take the set or to free it.
    Optional<StatefulSet> staying =
        mover()
            .set()
            .filter(set -> mover().desired().isPresent() || set.meta().controller().isEmpty());
    return claim.meta().owners().stream()
        .anyMatch(
            owner ->
                owner.kind().equals("StatefulSet")
                    && staying.filter(set -> set.uid().equals(owner.uid())).isEmpty());
  }

  private Optional<MoveStep> retire(MigrationPlan.Move move, Volume volume) {
    String name = MigrationPlan.retired(move.claim(), volume.meta().name());
    Optional<Claim> claim = mover().storage().claim(name);
    if (claim.filter(found -> !found.bound() || found.meta().deleting()).isPresent()) {
      return claim.map(swap.volumes()::awaitBound);
    }
    if (claim.isPresent()) {
      // An earlier version may have copied a folder onto itself, which must not go with this claim.
      boolean shared =
          mover()
              .storage()
              .volume(move.newVolume())
              .filter(copy -> !copy.equals(volume) && copy.sameStorageAs(volume))
              .isPresent();
      return shared ? swap.volumes().retainForGood(volume) : swap.volumes().restorePolicy(volume);
    }
    // Else somebody has taken it for another purpose, or has deleted it or its retired claim.
    boolean ours =
        volume.retained()
            && !volume.meta().deleting()
            && ((volume.isFor(mover().namespace(), move.claim()) && swap.isOnRecord(move, volume))
                || (volume.isFor(mover().namespace(), name) && volume.claimUid().isEmpty()));
    return ours ? swap.volumes().createRetired(volume, name) : Optional.empty();
  }

  private DataMover mover() {
    return swap.mover();
  }
}
