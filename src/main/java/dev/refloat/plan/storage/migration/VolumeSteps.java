package dev.refloat.plan.storage.migration;

import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.StorageClass;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The writes to volumes that a move makes: to keep one, to give it to a claim, and to let it go.
 * Each is empty once it is done.
 *
 * @param since when the move's phase began
 */
record VolumeSteps(Site site, Instant since) {
  private static final String RETAIN = "Retain";

  Optional<Progression> retain(String name) {
    Optional<Volume> volume = site.storage().volume(name);
    if (volume.isEmpty()) {
      return Optional.of(
          site.held(
              "volume "
                  + name
                  + " is gone, or Refloat may not read it. Restore the volume; if it exists, set"
                  + " the chart's migration.enabled"));
    }
    return volume
        .filter(found -> !found.retained())
        .map(
            found ->
                site.take(
                    new Step.SetReclaimPolicy(found.meta(), RETAIN, Optional.of(found.policy())),
                    "retaining volume " + name));
  }

  /** For a volume that may have somebody else's data. It never gets its policy back. */
  Optional<Progression> retainForGood(Volume volume) {
    return setPolicy(volume, RETAIN);
  }

  /** Only for a volume whose claim is Bound, or that is to go. */
  Optional<Progression> restorePolicy(Volume volume) {
    return volume.formerPolicy().flatMap(policy -> setPolicy(volume, policy));
  }

  /**
   * The old volume's policy if that is not its class's, so that somebody has set it. Else empty.
   */
  String policyByHand(Volume volume) {
    String own = volume.formerPolicy().orElse(volume.policy());
    String ofClass =
        site.storage()
            .storageClass(Optional.of(volume.storageClass()))
            .filter(any -> volume.provisioned())
            .map(StorageClass::reclaimPolicy)
            .orElse("Delete");
    return own.equals(ofClass) ? "" : own;
  }

  /** Gives a copy its own policy back, or the one that its source had by hand. */
  Optional<Progression> carryPolicy(Volume copy, String byHand) {
    // Only a provisioner can delete a volume.
    return byHand.equals(RETAIN) || (byHand.equals("Delete") && copy.provisioned())
        ? setPolicy(copy, byHand)
        : restorePolicy(copy);
  }

  private Optional<Progression> setPolicy(Volume volume, String policy) {
    return volume.policy().equals(policy) && volume.formerPolicy().isEmpty()
        ? Optional.empty()
        : Optional.of(
            site.take(
                new Step.SetReclaimPolicy(volume.meta(), policy, Optional.empty()),
                "giving volume " + volume.meta().name() + " the reclaim policy " + policy));
  }

  /**
   * Deletes a target that is not needed. Its volume goes with it only if it was made for it. One
   * that was there before may have data of its own, and one may be the very folder of the source.
   */
  Progression discard(Claim target, Optional<Volume> source) {
    return site.storage()
        .volume(target.volumeName())
        .filter(volume -> volume.claimUid().equals(target.meta().uid()))
        .filter(
            volume ->
                !volume.provisioned()
                    || volume.meta().created().isBefore(target.meta().created())
                    || source.filter(volume::sameStorageAs).isPresent())
        .flatMap(this::retainForGood)
        .orElseGet(() -> site.delete(target, ", which was never complete"));
  }

  /**
   * Whether a move may point the volume at another claim: it is for one of these names, and no
   * living claim has it but one of these UIDs.
   */
  boolean isOnRecord(Volume volume, List<String> names, List<String> uids) {
    return volume.claim().isEmpty()
        || names.stream()
            .filter(name -> volume.isFor(site.namespace(), name))
            .anyMatch(
                name ->
                    uids.contains(volume.claimUid())
                        || site.storage()
                            .claim(name)
                            .filter(claim -> claim.meta().uid().equals(volume.claimUid()))
                            .isEmpty());
  }

  /** Empty once Kubernetes would give that volume to a new claim of that name. */
  Optional<Progression> reserve(Volume volume, String claim) {
    String words = "reserving volume " + volume.meta().name() + " for claim " + claim;
    if (!volume.isFor(site.namespace(), claim) || !volume.claimUid().isEmpty()) {
      return Optional.of(
          site.take(new Step.ReserveVolume(volume.meta(), claim, Optional.empty()), words));
    }
    return volume.available() ? Optional.empty() : Optional.of(site.awaitBriskly(words, since));
  }

  /**
   * Gives a volume whose claim is gone a retired claim of that name, which does not exist yet. If
   * admission would make one that cannot bind, the volume stays without, and retained.
   */
  Optional<Progression> createRetired(Volume volume, String name) {
    Step create = new Step.CreateClaim(volume.retiredAs(name, site.workload().label()));
    Step.Trial trial = new Step.Try(create);
    Answer answer = site.input().answers().get(trial);
    if (answer == null) {
      return Optional.of(new Progression(Decision.ask(trial), true));
    }
    if (answer instanceof Answer.Accepted accepted
        && accepted
            .claim()
            .filter(
                made ->
                    !volume.fits(made.spec()) || !made.storageClass().equals(volume.storageClass()))
            .isPresent()) {
      return retainForGood(volume)
          .map(
              step ->
                  site.take(
                      step.decision().step(),
                      "the old volume "
                          + volume.meta().name()
                          + " is retained with no claim, since admission would change one for it",
                      Notice.Action.VolumeKept));
    }
    return reserve(volume, name)
        .or(
            () ->
                Optional.of(
                    site.take(
                        create, "keeping volume " + volume.meta().name() + " as claim " + name)));
  }

  /**
   * Refloat never repairs a Lost claim: if it wrote an outdated UID into claimRef, Kubernetes would
   * reclaim the volume.
   */
  Progression awaitBound(Claim claim) {
    String name = claim.meta().name();
    if (!claim.staysLost()) {
      return site.awaitBriskly("waiting for claim " + name + " to be bound", since);
    }
    String lost = "claim " + name + " is Lost, since its volume " + claim.volumeName();
    return site.held(
        site.storage().volume(claim.volumeName()).isEmpty()
            ? lost
                + " is gone. Restore that volume, and until then delete no claim or volume of the"
                + " move: one may have the only copy"
            : lost
                + " no longer names it. Set that volume to Retain, and then its spec.claimRef to"
                + " this claim, with the uid "
                + claim.meta().uid()
                + ". If you gave the volume away on purpose, delete the claim instead");
  }
}
