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

/**
 * One pod's PVCs on their way to new volumes: how they stand, and the phase that is on record. {@link
 * SwapObstacles} says what is in their way, and {@link SwapSteps} writes to them.
 */
record Swap(DataMover mover, MigrationRecord record) {
  MigrationPlan plan() {
    return record.plan();
  }

  Instant since() {
    return Instant.parse(plan().since());
  }

  VolumeSteps volumes() {
    return new VolumeSteps(mover, since());
  }

  SwapObstacles obstacles() {
    return new SwapObstacles(this);
  }

  SwapSteps steps() {
    return new SwapSteps(this);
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
    return mover.held(replacement().map(asked -> asked.withWayOut(mover.context(), words)).orElse(words));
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

  /** Empty while the target has none. */
  String targetVolume(MigrationPlan.Move move) {
    return next(move).map(Claim::volumeName).orElse("");
  }

  ClaimMarks marks(MigrationPlan.Move move) {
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

}
