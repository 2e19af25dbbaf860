package dev.refloat.plan.storage.migration;

import dev.refloat.api.Keys;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.NewClaim;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One pod's claims on their way to new volumes: what every phase asks of them. */
record Swap(Site site, MigrationRecord record) {
  MigrationPlan plan() {
    return record.plan();
  }

  Instant since() {
    return Instant.parse(plan().since());
  }

  Optional<Pod> pod() {
    return site.storage().pod(plan().pod());
  }

  /** Whether a scale-down had left the claims, so that no pod holds their name. */
  boolean podless() {
    return plan().generation() != 0;
  }

  /** The claim as it was at the start, if it is still there. */
  Optional<Claim> original(MigrationPlan.Move move) {
    return site.storage()
        .claim(move.claim())
        .filter(claim -> claim.meta().uid().equals(move.claimUid()));
  }

  /** A claim of that name that Refloat did not make is not ours to write. */
  Optional<Claim> next(MigrationPlan.Move move) {
    return site.storage()
        .claim(move.next())
        .filter(claim -> site.workload().label().equals(claim.meta().labels().get(Keys.COPY_FOR)));
  }

  Optional<Progression> firstOf(Function<MigrationPlan.Move, Optional<Progression>> step) {
    return plan().moves().stream().flatMap(move -> step.apply(move).stream()).findFirst();
  }

  /**
   * Whether the resource and its set both still have the very templates that the copies were made
   * from.
   */
  boolean stillWanted() {
    return site.desired()
        .filter(desired -> desired.workload().options().storage().copies())
        .flatMap(
            desired ->
                site.set()
                    .filter(desired::owns)
                    .map(
                        set -> has(desired.wanted().claimTemplates()) && has(set.claimTemplates())))
        .orElse(false);
  }

  private boolean has(List<ClaimTemplate> templates) {
    return plan().moves().stream()
        .allMatch(
            move ->
                ClaimTemplate.named(templates, move.template())
                    .filter(
                        template ->
                            template.spec().digest().equals(move.asWanted().spec().digest()))
                    .isPresent());
  }

  /** With no pod to hold, any change of the set may have brought one that wrote. */
  boolean mayHaveHadPod() {
    return podless()
        && (pod().isPresent()
            || site.set().filter(set -> set.meta().generation() == plan().generation()).isEmpty());
  }

  Optional<Pod> otherUser() {
    return plan().moves().stream()
        .flatMap(move -> site.storage().otherUsers(move.claim(), plan().pod()).stream())
        .findFirst();
  }

  Progression undo(String why) {
    return site.note(
        record,
        plan().in(MigrationPlan.Phase.Undoing, site.input().now()),
        "the move of " + plan().pod() + " is called off, since " + why);
  }

  Optional<Progression> retain(String name) {
    Optional<Volume> volume = site.storage().volume(name);
    if (volume.isEmpty()) {
      return Optional.of(
          site.held(
              "volume "
                  + name
                  + " is gone, or Refloat may not read it. See to it, or to the chart's"
                  + " migration.enabled"));
    }
    return volume
        .filter(found -> !found.retained())
        .map(
            found ->
                site.take(
                    new Step.SetReclaimPolicy(found.meta(), "Retain", Optional.of(found.policy())),
                    "retaining volume " + name));
  }

  /** Only for a volume whose claim is Bound, or that is to go. */
  Optional<Progression> restorePolicy(Volume volume) {
    return volume
        .formerPolicy()
        .map(
            policy ->
                site.take(
                    new Step.SetReclaimPolicy(volume.meta(), policy, Optional.empty()),
                    "giving volume " + volume.meta().name() + " its reclaim policy back"));
  }

  /** Empty once Kubernetes would give that volume to a new claim of that name. */
  Optional<Progression> reserve(Volume volume, String claim) {
    String words = "reserving volume " + volume.meta().name() + " for claim " + claim;
    if (!volume.isFor(site.namespace(), claim) || !volume.claimUid().isEmpty()) {
      return Optional.of(
          site.take(new Step.ReserveVolume(volume.meta(), claim, Optional.empty()), words));
    }
    return volume.available() ? Optional.empty() : Optional.of(site.awaitBriskly(words, since()));
  }

  /** Empty once the claim is there again, and bound to the volume that is reserved for it. */
  Optional<Progression> rebind(MigrationPlan.Move move, Volume volume, NewClaim wanted) {
    Optional<Claim> claim = site.storage().claim(move.claim());
    if (original(move).filter(Claim::staysLost).isPresent()) {
      return claim.map(this::awaitBound);
    }
    if (original(move).isPresent()) {
      // A scheduler that had not heard of the delete has placed it, and no kubelet will start it.
      return pod()
          .filter(pod -> !pod.node().isEmpty() && !pod.started() && !pod.meta().deleting())
          .map(
              pod ->
                  site.take(new Step.DeletePod(pod.meta()), "removing a pod that came too early"))
          .or(
              () ->
                  Optional.of(
                      site.awaitBriskly(
                          "waiting for the old claim "
                              + move.claim()
                              + " to go"
                              + otherUser()
                                  .map(
                                      pod ->
                                          ", which pod " + pod.name() + " keeps. Delete that pod")
                                  .orElse(""),
                          since())));
    }
    if (claim.isEmpty()) {
      // The controller would too, but not for a pod that it no longer wants, or has made already.
      return Optional.of(
          site.take(
              new Step.CreateClaim(wanted.on(volume.meta().name(), volume.storageClass())),
              "creating claim " + move.claim() + " again"));
    }
    if (!claim.get().volumeName().isEmpty()
        && !claim.get().volumeName().equals(volume.meta().name())) {
      return Optional.of(
          site.held(
              "claim "
                  + move.claim()
                  + " was given another volume than "
                  + volume.meta().name()
                  + ", which has the data and is kept. Delete that claim and its pod"));
    }
    return claim.get().bound() ? Optional.empty() : Optional.of(awaitBound(claim.get()));
  }

  /** A Lost claim is left to a person: bound by a UID that is outdated, a volume is reclaimed. */
  private Progression awaitBound(Claim claim) {
    String name = claim.meta().name();
    if (!claim.staysLost()) {
      return site.awaitBriskly("waiting for claim " + name + " to be bound", since());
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

  /**
   * Empty once that volume has a claim that stays, its own or a retired one, and its policy back.
   */
  Optional<Progression> settle(MigrationPlan.Move move, String name) {
    Optional<Claim> own =
        site.storage().claim(move.claim()).filter(claim -> claim.volumeName().equals(name));
    if (own.filter(claim -> claim.doomed() || goesWithSet(claim)).isPresent()) {
      return Optional.of(
          site.await(
              "waiting for claim " + move.claim() + " to go, whose volume " + name + " is kept"));
    }
    if (own.filter(claim -> !claim.bound()).isPresent()) {
      return own.map(this::awaitBound);
    }
    return site.storage()
        .volume(name)
        .flatMap(volume -> own.isPresent() ? restorePolicy(volume) : retire(move, volume));
  }

  private boolean goesWithSet(Claim claim) {
    // With its resource gone, the garbage collector is about to take the set or to free it.
    Optional<Child> staying =
        site.set().filter(set -> site.desired().isPresent() || set.meta().controller().isEmpty());
    return claim.meta().owners().stream()
        .anyMatch(
            owner ->
                owner.kind().equals("StatefulSet")
                    && staying.filter(set -> set.uid().equals(owner.uid())).isEmpty());
  }

  private Optional<Progression> retire(MigrationPlan.Move move, Volume volume) {
    String name = move.retired(volume.meta().name());
    Optional<Claim> claim = site.storage().claim(name);
    if (claim.isPresent()) {
      return claim.get().bound() && !claim.get().meta().deleting()
          ? restorePolicy(volume)
          : claim.map(this::awaitBound);
    }
    // Else somebody has taken it for another purpose, or has deleted the retired claim already.
    boolean ours =
        volume.retained()
            && (volume.isFor(site.namespace(), move.claim())
                || (volume.isFor(site.namespace(), name) && volume.claimUid().isEmpty()));
    return !ours
        ? Optional.empty()
        : reserve(volume, name)
            .or(
                () ->
                    Optional.of(
                        site.take(
                            new Step.CreateClaim(volume.retiredAs(name, site.workload().label())),
                            "keeping volume " + volume.meta().name() + " as claim " + name)));
  }
}
