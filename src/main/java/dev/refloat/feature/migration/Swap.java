package dev.refloat.feature.migration;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.Topology;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.PodTemplate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One pod's claims on their way to new volumes: what every phase asks of them. */
record Swap(DataMover mover, MigrationRecord record) {
  /** The record must hold them, and an object's annotations may have 256 KiB in all. */
  private static final int LONGEST_MARKS = 100_000;

  MigrationPlan plan() {
    return record.plan();
  }

  Instant since() {
    return Instant.parse(plan().since());
  }

  VolumeSteps volumes() {
    return new VolumeSteps(mover, since());
  }

  Optional<Pod> pod() {
    return mover.storage().pod(plan().pod());
  }

  /** Whether the claims had no pod to hold their name, as after a scale-down. */
  boolean podless() {
    return plan().generation() != 0;
  }

  boolean copies() {
    return plan().from() == ClaimSource.Copy;
  }

  /** Such as "the move of db-0". */
  String title() {
    return plan().from().of(plan().pod());
  }

  /** Whether a finalizer keeps that pod from returning before the swap. */
  boolean holds(Pod pod) {
    return MoveWrites.isHeld(pod)
        || (plan().from() == ClaimSource.Snapshot && RestoreHold.isOn(pod));
  }

  /** The restore or the reseed that the record was made for, while that is asked for. */
  Optional<Replacement> replacement() {
    return Replacement.of(mover.context(), plan().pod()).filter(asked -> asked.isPlannedIn(plan()));
  }

  /** Stalls, and says how to do without the restore or the reseed. */
  MoveStep held(String words) {
    StatusMessage status = mover.stalled(words);
    return new MoveStep(
        new Wait(
            replacement()
                .map(asked -> status.followedBy(asked.wayOut(mover.context())))
                .orElse(status)),
        true);
  }

  Optional<String> lackOfPeer() {
    return Optional.of(PeerIsReady.NO_PEER)
        .filter(
            any ->
                plan().from() == ClaimSource.Empty
                    && new ClaimRequests(mover.context()).lacksPeer(plan().pod()));
  }

  /** The claim as it was at the start, if it is still there. */
  Optional<Claim> original(MigrationPlan.Move move) {
    return mover
        .storage()
        .claim(move.claim())
        .filter(claim -> claim.meta().uid().equals(move.claimUid()));
  }

  /** A claim of that name that Refloat did not make is not ours to write. */
  Optional<Claim> next(MigrationPlan.Move move) {
    return mover
        .storage()
        .claim(move.next())
        .filter(
            claim -> mover.workload().label().equals(claim.meta().labels().get(MoveKeys.COPY_FOR)));
  }

  Optional<MoveStep> firstOf(Function<MigrationPlan.Move, Optional<MoveStep>> step) {
    return plan().moves().stream().flatMap(move -> step.apply(move).stream()).findFirst();
  }

  /**
   * Whether the resource and its set both still have the very templates that the copies were made
   * from. A restore or a reseed must still be asked for, and only the set's templates count.
   */
  boolean stillWanted() {
    if (!copies()) {
      return replacement().isPresent()
          && mover.set().filter(set -> has(set.claimTemplates())).isPresent();
    }
    return mover
        .desired()
        .filter(
            desired ->
                desired.workload().options().storage().copies() && desired.rolledBack().isEmpty())
        .flatMap(
            desired ->
                mover
                    .set()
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

  /** For a swap, the set is there and has the templates: {@link #stillWanted} comes first. */
  PodTemplate template() {
    return mover.set().orElseThrow().template();
  }

  /** Why that claim cannot be deleted for its copy, and the way out. */
  Optional<String> oldClaimStays(MigrationPlan.Move move) {
    List<String> finalizers = original(move).map(Claim::foreignFinalizers).orElse(List.of());
    if (!finalizers.isEmpty()) {
      return Optional.of(
          "claim "
              + move.claim()
              + " has the finalizers "
              + finalizers
              + ", so it cannot give up its name. Have their owners remove them, or revert");
    }
    return mover
        .storage()
        .volume(move.oldVolume())
        .filter(volume -> volume.meta().deleting())
        .map(
            any ->
                "volume "
                    + move.oldVolume()
                    + " of claim "
                    + move.claim()
                    + " is being deleted, so it could not be kept, and the pod could not return to"
                    + " it. Revert, and copy the data to a claim of a new name with"
                    + " spec.storage.copyFrom");
  }

  /** Kubernetes would pass such a volume over, and start the pod on an empty one. */
  Optional<String> unfitTarget(MigrationPlan.Move move) {
    return mover
        .storage()
        .volume(targetVolume(move))
        .filter(volume -> !volume.fits(move.asWanted().spec()))
        .map(
            volume ->
                "volume "
                    + volume.meta().name()
                    + " of claim "
                    + move.next()
                    + " is being deleted, or is not as the claim template asks. Check whether an"
                    + " admission policy changes new claims, or revert");
  }

  /** Empty while the target has none. */
  String targetVolume(MigrationPlan.Move move) {
    return next(move).map(Claim::volumeName).orElse("");
  }

  Optional<String> tooManyMarks() {
    return Optional.of(
            "the labels and annotations of the claims of pod "
                + plan().pod()
                + " have more than "
                + LONGEST_MARKS
                + " characters. Remove some")
        .filter(
            any ->
                plan().moves().stream().mapToInt(move -> marks(move).length()).sum()
                    > LONGEST_MARKS);
  }

  private ClaimMarks marks(MigrationPlan.Move move) {
    return original(move).map(claim -> ClaimMarks.of(claim.meta())).orElse(ClaimMarks.NONE);
  }

  /**
   * The plan with all that the swap needs, once the targets are complete and the pod has stopped.
   */
  MigrationPlan verified(Optional<Pod> held) {
    List<MigrationPlan.Move> moves =
        plan().moves().stream()
            .map(
                move ->
                    move.swappedFor(
                        next(move),
                        marks(move),
                        mover
                            .storage()
                            .volume(move.oldVolume())
                            .map(volumes()::policyByHand)
                            .orElse("")))
            .toList();
    return plan()
        .verified(held.map(pod -> pod.meta().uid()).orElse(""), moves, mover.context().now());
  }

  Optional<MoveStep> retainOld(MigrationPlan.Move move) {
    return isMissedByReseed(move.oldVolume())
        ? Optional.empty()
        : volumes().retain(move.oldVolume());
  }

  /** A reseed is the way out for a PVC whose volume is gone, so it does without that. */
  private boolean isMissedByReseed(String volume) {
    return plan().from() == ClaimSource.Empty
        && mover.storage().volumes().isPresent()
        && mover.storage().volume(volume).isEmpty();
  }

  /** Why the pod could not return with these volumes in place of its claims' own. */
  Optional<String> noNodeWith(Function<MigrationPlan.Move, String> volume, Instant lostBy) {
    Map<String, String> all = Topology.volumesOf(pod().map(mover::claimsOf).orElse(List.of()));
    plan().moves().forEach(move -> all.remove(move.claim()));
    plan().moves().forEach(move -> all.put(move.next(), volume.apply(move)));
    return mover.topology().noNodeFor(all, template(), lostBy);
  }

  boolean isOnRecord(MigrationPlan.Move move, Volume volume) {
    return volumes()
        .isOnRecord(
            volume, List.of(move.claim(), move.next()), List.of(move.claimUid(), move.nextUid()));
  }

  /** With no pod to hold, any change of the set may have brought one that wrote. */
  boolean mayHaveHadPod() {
    return podless()
        && (pod().isPresent()
            || mover.set().filter(set -> set.meta().generation() == plan().generation()).isEmpty());
  }

  Optional<Pod> otherUser() {
    return plan().moves().stream()
        .flatMap(move -> mover.storage().otherUsers(move.claim(), plan().pod()).stream())
        .findFirst();
  }

  MoveStep undo(String why) {
    return mover.note(
        record,
        plan().in(MigrationPlan.Phase.Undoing, mover.context().now()),
        title() + " is called off, since " + why);
  }

  MoveStep fail(String why, String words) {
    return mover.note(record, plan().failed(why, mover.context().now()), words);
  }

  /** Only while the old one is there: else the copy may be all that is left. */
  private Optional<Volume> spareCopy(MigrationPlan.Move move) {
    return mover
        .storage()
        .volume(move.newVolume())
        .filter(any -> mover.storage().volume(move.oldVolume()).isPresent());
  }

  /** A copy that is reserved for the name would be taken by the next claim that has it. */
  Optional<MoveStep> unreserveCopy(MigrationPlan.Move move) {
    return spareCopy(move)
        .filter(copy -> copy.isFor(mover.namespace(), move.claim()) && copy.claimUid().isEmpty())
        .map(
            copy ->
                mover.take(
                    MoveWrites.reserveVolume(
                        copy.meta(), mover.namespace(), move.next(), Optional.of(move.nextUid())),
                    "releasing volume " + move.newVolume()));
  }

  /** A target that is Terminating is not waited for: no later move needs its name. */
  Optional<MoveStep> dropCopy(MigrationPlan.Move move) {
    Optional<Volume> old = mover.storage().volume(move.oldVolume());
    return spareCopy(move)
        .filter(copy -> copy.isFor(mover.namespace(), move.next()))
        .flatMap(
            copy ->
                old.filter(copy::sameStorageAs).isPresent()
                    ? volumes().retainForGood(copy)
                    : volumes().restorePolicy(copy))
        .or(
            () ->
                next(move)
                    .filter(next -> old.isPresent() && !next.meta().deleting())
                    .map(next -> volumes().discard(next, old)));
  }

  /** Empty once the claim's name is free, or a new claim has it. */
  Optional<MoveStep> awaitOriginalGone(MigrationPlan.Move move) {
    if (original(move).filter(Claim::staysLost).isPresent()) {
      return original(move).map(volumes()::awaitBound);
    }
    if (original(move).isPresent()) {
      // A scheduler that had not heard of the delete has placed it, and no kubelet will start it.
      return pod()
          .filter(pod -> !pod.node().isEmpty() && !pod.started() && !pod.meta().deleting())
          .map(
              pod -> mover.take(Writes.deletePod(pod.meta()), "removing a pod that came too early"))
          .or(
              () ->
                  Optional.of(
                      mover.awaitBriskly(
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
    return Optional.empty();
  }

  /** Empty once the claim is there again, and bound to the volume that is reserved for it. */
  Optional<MoveStep> rebind(MigrationPlan.Move move, Volume volume, NewClaim wanted) {
    if (original(move).isPresent()) {
      return awaitOriginalGone(move);
    }
    Optional<Claim> claim = mover.storage().claim(move.claim());
    if (claim.isEmpty()) {
      // The controller would too, but not for a pod that it no longer wants, or has made already.
      return Optional.of(
          mover.take(
              new Action.Create(
                  ApiType.CLAIM, wanted.on(volume.meta().name(), volume.storageClass())),
              "creating claim " + move.claim() + " again"));
    }
    if (!claim.get().volumeName().isEmpty()
        && !claim.get().volumeName().equals(volume.meta().name())) {
      return Optional.of(
          mover.held(
              "claim "
                  + move.claim()
                  + " was given another volume than "
                  + volume.meta().name()
                  + ", which has the data and is kept. Scale down past its pod, save what was"
                  + " written since, and free the claim's name; Refloat then binds the kept volume"
                  + " to it"));
    }
    return claim.get().bound() ? Optional.empty() : Optional.of(volumes().awaitBound(claim.get()));
  }

  /**
   * Empty once that volume has a claim that stays, its own or a retired one, and its policy back.
   */
  Optional<MoveStep> settle(MigrationPlan.Move move, String name) {
    if (isMissedByReseed(name)) {
      return Optional.empty();
    }
    Optional<Claim> own =
        mover.storage().claim(move.claim()).filter(claim -> claim.volumeName().equals(name));
    if (own.filter(claim -> claim.doomed() || goesWithSet(claim)).isPresent()) {
      return Optional.of(
          mover.await(
              "waiting for claim " + move.claim() + " to go, whose volume " + name + " is kept"));
    }
    if (own.filter(claim -> !claim.bound()).isPresent()) {
      return own.map(volumes()::awaitBound);
    }
    return mover
        .storage()
        .volume(name)
        .flatMap(
            volume ->
                own.isPresent()
                    ? volumes()
                        .carryPolicy(volume, name.equals(move.newVolume()) ? move.policy() : "")
                    : retire(move, volume));
  }

  private boolean goesWithSet(Claim claim) {
    // With its resource gone, the garbage collector is about to take the set or to free it.
    Optional<StatefulSet> staying =
        mover.set().filter(set -> mover.desired().isPresent() || set.meta().controller().isEmpty());
    return claim.meta().owners().stream()
        .anyMatch(
            owner ->
                owner.kind().equals("StatefulSet")
                    && staying.filter(set -> set.uid().equals(owner.uid())).isEmpty());
  }

  private Optional<MoveStep> retire(MigrationPlan.Move move, Volume volume) {
    String name = MigrationPlan.retired(move.claim(), volume.meta().name());
    Optional<Claim> claim = mover.storage().claim(name);
    if (claim.filter(found -> !found.bound() || found.meta().deleting()).isPresent()) {
      return claim.map(volumes()::awaitBound);
    }
    if (claim.isPresent()) {
      // An earlier version may have copied a folder onto itself, which must not go with this claim.
      boolean shared =
          mover
              .storage()
              .volume(move.newVolume())
              .filter(copy -> !copy.equals(volume) && copy.sameStorageAs(volume))
              .isPresent();
      return shared ? volumes().retainForGood(volume) : volumes().restorePolicy(volume);
    }
    // Else somebody has taken it for another purpose, or has deleted it or its retired claim.
    boolean ours =
        volume.retained()
            && !volume.meta().deleting()
            && ((volume.isFor(mover.namespace(), move.claim()) && isOnRecord(move, volume))
                || (volume.isFor(mover.namespace(), name) && volume.claimUid().isEmpty()));
    return ours ? volumes().createRetired(volume, name) : Optional.empty();
  }
}
