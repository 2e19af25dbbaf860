package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.Volume;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The writes to volumes that a move makes: to keep one, to give it to a claim, and to let it go.
 * Each is empty once it is done.
 *
 * @param since when the move's phase began
 */
record VolumeSteps(DataMover mover, Instant since) {
  private static final String RETAIN = "Retain";

  Optional<MoveStep> retain(String name) {
    Optional<Volume> volume = mover.storage().volume(name);
    if (volume.isEmpty()) {
      return Optional.of(
          mover.held(
              "volume "
                  + name
                  + " is gone, or Refloat may not read it. Restore the volume; if it exists, set"
                  + " the chart's migration.enabled"));
    }
    return volume
        .filter(found -> !found.retained())
        .map(
            found ->
                mover.take(
                    MoveWrites.setReclaimPolicy(found.meta(), RETAIN, Optional.of(found.policy())),
                    "retaining volume " + name));
  }

  /** For a volume that may have somebody else's data. It never gets its policy back. */
  Optional<MoveStep> retainForGood(Volume volume) {
    return setPolicy(volume, RETAIN);
  }

  /** Only for a volume whose claim is Bound, or that is to go. */
  Optional<MoveStep> restorePolicy(Volume volume) {
    return formerPolicy(volume).flatMap(policy -> setPolicy(volume, policy));
  }

  /**
   * The old volume's policy if that is not its class's, so that somebody has set it. Else empty.
   */
  String policyByHand(Volume volume) {
    String own = formerPolicy(volume).orElse(volume.policy());
    String ofClass =
        mover
            .storage()
            .storageClass(Optional.of(volume.storageClass()))
            .filter(any -> volume.provisioned())
            .map(StorageClass::reclaimPolicy)
            .orElse("Delete");
    return own.equals(ofClass) ? "" : own;
  }

  /** Gives a copy its own policy back, or the one that its source had by hand. */
  Optional<MoveStep> carryPolicy(Volume copy, String byHand) {
    // Only a provisioner can delete a volume.
    return byHand.equals(RETAIN) || (byHand.equals("Delete") && copy.provisioned())
        ? setPolicy(copy, byHand)
        : restorePolicy(copy);
  }

  private Optional<MoveStep> setPolicy(Volume volume, String policy) {
    return policyWrite(volume, policy)
        .map(
            write ->
                mover.take(
                    write,
                    "giving volume " + volume.meta().name() + " the reclaim policy " + policy));
  }

  private static Optional<Action.Write> policyWrite(Volume volume, String policy) {
    return volume.policy().equals(policy) && formerPolicy(volume).isEmpty()
        ? Optional.empty()
        : Optional.of(MoveWrites.setReclaimPolicy(volume.meta(), policy, Optional.empty()));
  }

  /** The policy that the volume had before a move retained it. */
  private static Optional<String> formerPolicy(Volume volume) {
    return volume.meta().annotation(MoveKeys.RECLAIM_POLICY);
  }

  /**
   * Deletes a target that is not needed. Its volume goes with it only if it was made for it. One
   * that was there before may have data of its own, and one may be the very folder of the source.
   */
  MoveStep discard(Claim target, Optional<Volume> source) {
    return mover
        .storage()
        .volume(target.volumeName())
        .filter(volume -> volume.claimUid().equals(target.meta().uid()))
        .filter(
            volume ->
                !volume.provisioned()
                    || volume.meta().created().isBefore(target.meta().created())
                    || source.filter(volume::sameStorageAs).isPresent())
        .flatMap(this::retainForGood)
        .orElseGet(() -> mover.delete(target, ", which was never complete"));
  }

  /**
   * Whether a move may point the volume at another claim: it is for one of these names, and no
   * living claim has it but one of these UIDs.
   */
  boolean isOnRecord(Volume volume, List<String> names, List<String> uids) {
    return volume.claim().isEmpty()
        || names.stream()
            .filter(name -> volume.isFor(mover.namespace(), name))
            .anyMatch(
                name ->
                    uids.contains(volume.claimUid())
                        || mover
                            .storage()
                            .claim(name)
                            .filter(claim -> claim.meta().uid().equals(volume.claimUid()))
                            .isEmpty());
  }

  /** Empty once Kubernetes would give that volume to a new claim of that name. */
  Optional<MoveStep> reserve(Volume volume, String claim) {
    String words = "reserving volume " + volume.meta().name() + " for PVC " + claim;
    if (!volume.isFor(mover.namespace(), claim) || !volume.claimUid().isEmpty()) {
      return Optional.of(
          mover.take(
              MoveWrites.reserveVolume(volume.meta(), mover.namespace(), claim, Optional.empty()),
              words));
    }
    return volume.available() ? Optional.empty() : Optional.of(mover.awaitBriskly(words, since));
  }

  /**
   * Gives a volume whose claim is gone a retired claim of that name, which does not exist yet. If
   * admission would make one that cannot bind, the volume stays without, and retained.
   */
  Optional<MoveStep> createRetired(Volume volume, String name) {
    Action.Write create =
        new Action.Create(ApiType.CLAIM, NewClaim.retired(name, mover.workload().label(), volume));
    Action.DryRun dryRun = new Action.DryRun(create);
    Answer answer = mover.context().answers().get(dryRun);
    if (answer == null) {
      return Optional.of(new MoveStep(new Ask(dryRun), true));
    }
    if (answer instanceof Answer.Accepted accepted
        && accepted
            .claim()
            .filter(
                made ->
                    !volume.fits(made.spec()) || !made.storageClass().equals(volume.storageClass()))
            .isPresent()) {
      return policyWrite(volume, RETAIN)
          .map(
              write ->
                  mover.take(
                      write,
                      "the old volume "
                          + volume.meta().name()
                          + " is retained with no PVC, since admission would change one for it",
                      EventReason.VolumeKept));
    }
    return reserve(volume, name)
        .or(
            () ->
                Optional.of(
                    mover.take(
                        create, "keeping volume " + volume.meta().name() + " as PVC " + name)));
  }

  /**
   * Refloat never repairs a Lost claim: if it wrote an outdated UID into claimRef, Kubernetes would
   * reclaim the volume.
   */
  MoveStep awaitBound(Claim claim) {
    String name = claim.meta().name();
    if (!claim.staysLost()) {
      return mover.awaitBriskly("waiting for PVC " + name + " to be bound", since);
    }
    String lost = "PVC " + name + " is Lost, since its volume " + claim.volumeName();
    return mover.held(
        mover.storage().volume(claim.volumeName()).isEmpty()
            ? lost
                + " is gone. Restore that volume, and until then delete no PVC or volume of the"
                + " move: one may have the only copy"
            : lost
                + " no longer names it. Set that volume to Retain, and then its spec.claimRef to"
                + " this PVC, with the uid "
                + claim.meta().uid()
                + "; if you gave the volume away on purpose, delete the PVC instead");
  }
}
