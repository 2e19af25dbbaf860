package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.core.Action;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Steps 4 and 5: the verified copy takes the claim's name, and the old volume gets a claim of its
 * own. Once a claim is deleted there is no way back, and edits wait until it is bound again.
 */
record SwapClaims(Swap swap) {
  private static final Duration TO_END = Duration.ofSeconds(3);

  MoveStep swapNames() {
    DataMover mover = swap.mover();
    // A pod whose phase says that it has ended goes at once; any other takes the kubelet longer.
    boolean ending =
        !mover.olderThan(swap.since(), TO_END)
            && mover.storage().copies().stream()
                .anyMatch(run -> !run.pod().over() && !run.meta().deleting());
    Optional<MoveStep> sweep =
        ending
            ? Optional.of(mover.awaitBriskly("waiting for the copy pod to end", swap.since()))
            : mover.sweepCopies(Optional.empty());
    // The copy pod goes before the old claim. Else it would keep that claim Terminating, and the
    // pod would stay down.
    return callOff()
        .or(() -> sweep.filter(step -> !step.waits()))
        .or(() -> firstOfSwapped(this::retain))
        .or(() -> firstWithTarget(this::reserve))
        .or(() -> sweep)
        .or(() -> firstOfSwapped(this::deleteOriginal))
        .or(() -> swap.pod().filter(swap::holds).map(pod -> mover.lift(pod, mover.claimsOf(pod))))
        .or(() -> firstOfSwapped(this::createAgain))
        .orElseGet(
            () ->
                mover.take(
                    DataMover.noting(
                        swap.record(),
                        swap.plan().in(MigrationPlan.Phase.Retiring, mover.context().now())),
                    "the PVCs of "
                        + swap.plan().pod()
                        + (swap.copies() ? " are bound to their copies" : " are replaced"),
                    EventReason.ClaimSwapped));
  }

  private Optional<MoveStep> firstOfSwapped(Function<MigrationPlan.Move, Optional<MoveStep>> step) {
    return swap.firstOf(move -> move.kept() ? Optional.empty() : step.apply(move));
  }

  private Optional<MoveStep> firstWithTarget(
      Function<MigrationPlan.Move, Optional<MoveStep>> step) {
    return swap.plan().from().hasTarget() ? firstOfSwapped(step) : Optional.empty();
  }

  /** An empty claim may get its volume only with its pod, so no edit waits for that. */
  private Optional<MoveStep> createAgain(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    if (swap.plan().from().hasTarget()) {
      return swap.steps().rebind(move, copy(move), move.asWanted());
    }
    if (mover.storage().claim(move.claim()).isEmpty() && mover.wants(swap.plan().pod())) {
      return Optional.of(
          mover.take(
              new Action.Create(ApiType.CLAIM, move.asWanted()),
              "creating PVC " + move.claim() + " again"));
    }
    return swap.steps().awaitOriginalGone(move);
  }

  private Optional<Claim> undeleted(MigrationPlan.Move move) {
    return swap.original(move).filter(claim -> !claim.meta().deleting());
  }

  private boolean noClaimIsDeleted() {
    return swap.plan().moves().stream().allMatch(move -> undeleted(move).isPresent());
  }

  private Optional<MoveStep> callOff() {
    if (!swap.plan().moves().stream().allMatch(move -> swap.original(move).isPresent())) {
      return Optional.empty();
    }
    // Its finalizer was taken from it, and its successor has written to the old volumes.
    if (swap.pod()
        .filter(pod -> !pod.meta().uid().equals(swap.plan().heldUid()) && pod.started())
        .isPresent()) {
      return Optional.of(swap.undo("its pod runs on the old volumes again"));
    }
    return (noClaimIsDeleted() ? reasonToUndo().map(swap::undo) : Optional.<MoveStep>empty())
        .or(() -> firstWithTarget(this::unfit));
  }

  private Optional<String> reasonToUndo() {
    DataMover mover = swap.mover();
    boolean stillHeld =
        swap.podless()
            ? !swap.mayHaveHadPod()
            : swap.pod()
                .filter(pod -> swap.holds(pod) && pod.meta().uid().equals(swap.plan().heldUid()))
                .isPresent();
    if (!swap.stillWanted() || !stillHeld) {
      return Optional.of(stillHeld ? "it is no longer asked for" : "its pod is no longer held");
    }
    return swap.otherUser()
        .map(pod -> "pod " + pod.name() + " also uses one of its PVCs")
        .or(swap.obstacles()::anyOldClaimStays)
        .or(swap.obstacles()::lackOfPeer)
        .or(() -> mover.lostNodeOfCopy().map(node -> "node " + node + " is lost"))
        .or(
            () ->
                swap.obstacles()
                    .noNodeWith(MigrationPlan.Move::newVolume, mover.lostBy())
                    .filter(any -> !swap.podless()));
  }

  private Optional<MoveStep> unfit(MigrationPlan.Move move) {
    return swap.mover().storage().volumes().isEmpty()
            || swap.mover()
                .storage()
                .volume(move.newVolume())
                .filter(
                    volume -> volume.fits(move.asWanted().spec()) && swap.isOnRecord(move, volume))
                .isPresent()
        ? Optional.empty()
        : Optional.of(
            swap.fail(
                "volume "
                    + move.newVolume()
                    + " is gone, was given to another PVC, or is not as its PVC template asks",
                "the copy cannot be used"));
  }

  /** Once its claim is deleted, an old volume that somebody removes must not keep the pod down. */
  private Optional<MoveStep> retain(MigrationPlan.Move move) {
    return undeleted(move)
        .flatMap(any -> swap.steps().retainOld(move))
        .or(
            () ->
                swap.plan().from().hasTarget()
                    ? swap.volumes().retain(move.newVolume())
                    : Optional.empty());
  }

  private Volume copy(MigrationPlan.Move move) {
    return swap.mover().storage().volume(move.newVolume()).orElseThrow();
  }

  private Optional<MoveStep> reserve(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    Volume copy = copy(move);
    Optional<Claim> next = swap.next(move).filter(claim -> !claim.meta().deleting());
    if (next.isPresent()) {
      return Optional.of(mover.delete(next.get(), ", whose volume is retained"));
    }
    if (mover
        .storage()
        .claim(move.claim())
        .filter(claim -> claim.meta().uid().equals(copy.claimUid()))
        .isPresent()) {
      return Optional.empty();
    }
    return swap.isOnRecord(move, copy)
        ? swap.volumes().reserve(copy, move.claim())
        : Optional.of(
            mover.held(
                "volume "
                    + move.newVolume()
                    + " has the copy for PVC "
                    + move.claim()
                    + ", but was given to "
                    + copy.claim()
                    + ". Clear its spec.claimRef"));
  }

  /**
   * If one claim of several turns out not to go, the pod returns with that one on its old volume.
   * Both volumes have the same data. After a restore or a reseed they have not, so the pod waits.
   */
  private Optional<MoveStep> deleteOriginal(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    return undeleted(move)
        .map(
            claim ->
                mover
                    .context()
                    .refusal(MoveWrites.deleteClaim(claim.meta()))
                    .map(
                        refusal ->
                            "PVC " + move.claim() + " may not be deleted: " + refusal.words())
                    .or(() -> swap.obstacles().oldClaimStays(move))
                    .map(
                        why ->
                            noClaimIsDeleted()
                                ? swap.fail(why, "the old PVC stays")
                                : swap.copies()
                                    ? mover.note(swap.record(), swap.plan().keeping(move), why)
                                    : mover.held(why))
                    .orElseGet(
                        () ->
                            mover.delete(
                                claim, ", whose volume " + move.oldVolume() + " is retained")));
  }

  /** With the mark that it is not to move again, whatever admission has made of it. */
  private Optional<MoveStep> carryMarks(MigrationPlan.Move move) {
    return swap.mover()
        .storage()
        .claim(move.claim())
        .filter(
            claim ->
                (!swap.plan().from().hasTarget() || claim.volumeName().equals(move.newVolume()))
                    && !claim.meta().deleting())
        .flatMap(
            claim -> {
              MetadataChange marks =
                  move.marks()
                      .missingFrom(claim.meta())
                      .and(MovingClaims.staysMark(claim, move.asWanted().spec()));
              return Optional.of(
                      swap.mover()
                          .mark(
                              claim,
                              marks,
                              "giving PVC "
                                  + move.claim()
                                  + " the labels and annotations that it had"))
                  .filter(any -> claim.meta().annotation(MoveKeys.FOLLOWS).isEmpty());
            });
  }

  private Optional<MoveStep> settle(MigrationPlan.Move move) {
    return swap.steps()
        .settle(move, move.oldVolume())
        .or(
            () ->
                move.kept()
                    ? swap.steps().unreserveCopy(move).or(() -> swap.steps().dropCopy(move))
                    : noteEmptyVolume(move).or(() -> swap.steps().settle(move, move.newVolume())));
  }

  /**
   * The volume of an empty claim matters only if it is to get a reclaim policy that was set by
   * hand.
   */
  private Optional<MoveStep> noteEmptyVolume(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    return mover
        .storage()
        .claim(move.claim())
        .filter(
            any ->
                move.newVolume().isEmpty()
                    && !move.policy().isEmpty()
                    && mover.wants(swap.plan().pod()))
        .map(
            claim ->
                claim.bound()
                    ? mover.note(
                        swap.record(),
                        swap.plan()
                            .changing(
                                move,
                                move.swappedFor(Optional.of(claim), move.marks(), move.policy())),
                        "PVC " + move.claim() + " has its volume")
                    : swap.volumes().awaitBound(claim));
  }

  MoveStep retireOld() {
    DataMover mover = swap.mover();
    if (mover.storage().volumes().isEmpty()) {
      return swap.volumes().retain(swap.plan().moves().get(0).oldVolume()).orElseThrow().sharing();
    }
    Optional<Pod> unplaced =
        swap.pod()
            .filter(
                pod ->
                    pod.node().isEmpty() && !mover.olderThan(swap.since(), Duration.ofSeconds(30)));
    return swap.firstOf(
            move ->
                mover
                    .storage()
                    .claim(move.claim())
                    .flatMap(claim -> unplaced.flatMap(pod -> mover.nudge(pod, claim))))
        // If the marks are refused, the volumes are seen to all the same.
        .or(() -> swap.firstOf(this::carryMarks).filter(step -> !step.waits()))
        .or(() -> swap.firstOf(this::settle))
        .or(() -> swap.firstOf(this::carryMarks))
        .or(
            () ->
                unplaced.map(
                    pod ->
                        mover.awaitBriskly(
                            "waiting for pod " + pod.name() + " to be scheduled", swap.since())))
        .orElseGet(
            () ->
                mover.drop(
                    swap.record(),
                    swap.copies()
                        ? "the PVCs of " + swap.plan().pod() + " have moved"
                        : swap.title() + " is finished",
                    swap.plan().from().finished()))
        .sharing();
  }
}
