package dev.refloat.plan.storage.migration;

import dev.refloat.api.Keys;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.plan.input.MovingClaims;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.MetadataChange;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Steps 4 and 5: the verified copy takes the claim's name, and the old volume gets a claim of its
 * own. Once a claim is deleted there is no way back, and edits wait until it is bound again.
 */
record SwapClaims(Swap swap) {
  private static final Duration TO_END = Duration.ofSeconds(3);

  Progression swapNames() {
    Site site = swap.site();
    // A pod whose phase says that it has ended goes at once; any other takes the kubelet longer.
    boolean ending =
        !site.olderThan(swap.since(), TO_END)
            && site.storage().copies().stream()
                .anyMatch(run -> !run.pod().over() && !run.meta().deleting());
    Optional<Progression> sweep =
        ending
            ? Optional.of(site.awaitBriskly("waiting for the copy pod to end", swap.since()))
            : site.sweepCopies(Optional.empty());
    // The copy pod goes before the old claim. Else it would keep that claim Terminating, and the
    // pod would stay down.
    return callOff()
        .or(() -> sweep.filter(step -> !step.decision().waits()))
        .or(() -> firstOfSwapped(this::retain))
        .or(() -> firstOfSwapped(this::reserve))
        .or(() -> sweep)
        .or(() -> firstOfSwapped(this::deleteOriginal))
        .or(() -> swap.pod().filter(Pod::held).map(pod -> site.lift(pod, site.claimsOf(pod))))
        .or(() -> firstOfSwapped(move -> swap.rebind(move, copy(move), move.asWanted())))
        .orElseGet(
            () ->
                site.take(
                    Site.noting(
                        swap.record(),
                        swap.plan().in(MigrationPlan.Phase.Retiring, site.input().now())),
                    "the claims of " + swap.plan().pod() + " are bound to their copies",
                    Notice.Action.ClaimSwapped));
  }

  private Optional<Progression> firstOfSwapped(
      Function<MigrationPlan.Move, Optional<Progression>> step) {
    return swap.firstOf(move -> move.kept() ? Optional.empty() : step.apply(move));
  }

  private Optional<Claim> undeleted(MigrationPlan.Move move) {
    return swap.original(move).filter(claim -> !claim.meta().deleting());
  }

  private boolean noClaimIsDeleted() {
    return swap.plan().moves().stream().allMatch(move -> undeleted(move).isPresent());
  }

  private Optional<Progression> callOff() {
    if (!swap.plan().moves().stream().allMatch(move -> swap.original(move).isPresent())) {
      return Optional.empty();
    }
    // Its finalizer was taken from it, and its successor has written to the old volumes.
    if (swap.pod()
        .filter(pod -> !pod.meta().uid().equals(swap.plan().heldUid()) && pod.started())
        .isPresent()) {
      return Optional.of(swap.undo("its pod runs on the old volumes again"));
    }
    return (noClaimIsDeleted() ? reasonToUndo().map(swap::undo) : Optional.<Progression>empty())
        .or(() -> firstOfSwapped(this::unfit));
  }

  private Optional<String> reasonToUndo() {
    Site site = swap.site();
    boolean stillHeld =
        swap.podless()
            ? !swap.mayHaveHadPod()
            : swap.pod()
                .filter(pod -> pod.held() && pod.meta().uid().equals(swap.plan().heldUid()))
                .isPresent();
    if (!swap.stillWanted() || !stillHeld) {
      return Optional.of(stillHeld ? "it is no longer asked for" : "its pod is no longer held");
    }
    return swap.otherUser()
        .map(pod -> "pod " + pod.name() + " also uses one of its claims")
        .or(
            () ->
                swap.plan().moves().stream()
                    .flatMap(move -> swap.oldClaimStays(move).stream())
                    .findFirst())
        .or(() -> site.lostNodeOfCopy().map(node -> "node " + node + " is lost"))
        .or(
            () ->
                swap.noNodeWith(MigrationPlan.Move::newVolume, site.lostBy())
                    .filter(any -> !swap.podless()));
  }

  private Optional<Progression> unfit(MigrationPlan.Move move) {
    return swap.site().storage().volumes().isEmpty()
            || swap.site()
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
                    + " is gone, was given to another claim, or is not as its claim template asks",
                "the copy cannot be used"));
  }

  /** Once its claim is deleted, an old volume that somebody removes must not keep the pod down. */
  private Optional<Progression> retain(MigrationPlan.Move move) {
    return undeleted(move)
        .flatMap(any -> swap.volumes().retain(move.oldVolume()))
        .or(() -> swap.volumes().retain(move.newVolume()));
  }

  private Volume copy(MigrationPlan.Move move) {
    return swap.site().storage().volume(move.newVolume()).orElseThrow();
  }

  private Optional<Progression> reserve(MigrationPlan.Move move) {
    Site site = swap.site();
    Volume copy = copy(move);
    Optional<Claim> next = swap.next(move).filter(claim -> !claim.meta().deleting());
    if (next.isPresent()) {
      return Optional.of(site.delete(next.get(), ", whose volume is retained"));
    }
    if (site.storage()
        .claim(move.claim())
        .filter(claim -> claim.meta().uid().equals(copy.claimUid()))
        .isPresent()) {
      return Optional.empty();
    }
    return swap.isOnRecord(move, copy)
        ? swap.volumes().reserve(copy, move.claim())
        : Optional.of(
            site.held(
                "volume "
                    + move.newVolume()
                    + " has the copy for claim "
                    + move.claim()
                    + ", but was given to "
                    + copy.claim()
                    + ". Clear its spec.claimRef"));
  }

  /**
   * If one claim of several turns out not to go, the pod returns with that one on its old volume.
   * Both volumes have the same data.
   */
  private Optional<Progression> deleteOriginal(MigrationPlan.Move move) {
    Site site = swap.site();
    return undeleted(move)
        .map(
            claim ->
                site.input()
                    .refusal(new Step.DeleteClaim(claim.meta()))
                    .map(
                        refusal ->
                            "claim " + move.claim() + " may not be deleted: " + refusal.words())
                    .or(() -> swap.oldClaimStays(move))
                    .map(
                        why ->
                            noClaimIsDeleted()
                                ? swap.fail(why, "the old claim stays")
                                : site.note(swap.record(), swap.plan().keeping(move), why))
                    .orElseGet(
                        () ->
                            site.delete(
                                claim, ", whose volume " + move.oldVolume() + " is retained")));
  }

  /** With the mark that it is not to move again, whatever admission has made of it. */
  private Optional<Progression> carryMarks(MigrationPlan.Move move) {
    return swap.site()
        .storage()
        .claim(move.claim())
        .filter(claim -> claim.volumeName().equals(move.newVolume()) && !claim.meta().deleting())
        .flatMap(
            claim -> {
              MetadataChange marks =
                  move.marks()
                      .missingFrom(claim.meta())
                      .and(MovingClaims.staysMark(claim, move.asWanted().spec()));
              return Optional.of(
                      swap.site()
                          .mark(
                              claim,
                              marks,
                              "giving claim "
                                  + move.claim()
                                  + " the labels and annotations that it had"))
                  .filter(any -> claim.meta().annotation(Keys.FOLLOWS).isEmpty());
            });
  }

  private Optional<Progression> settle(MigrationPlan.Move move) {
    return swap.settle(move, move.oldVolume())
        .or(
            () ->
                move.kept()
                    ? swap.unreserveCopy(move).or(() -> swap.dropCopy(move))
                    : swap.settle(move, move.newVolume()));
  }

  Progression retireOld() {
    Site site = swap.site();
    if (site.storage().volumes().isEmpty()) {
      return swap.volumes().retain(swap.plan().moves().get(0).oldVolume()).orElseThrow().sharing();
    }
    Optional<Pod> unplaced =
        swap.pod()
            .filter(
                pod ->
                    pod.node().isEmpty() && !site.olderThan(swap.since(), Duration.ofSeconds(30)));
    return swap.firstOf(
            move ->
                site.storage()
                    .claim(move.claim())
                    .flatMap(claim -> unplaced.flatMap(pod -> site.nudge(pod, claim))))
        // If the marks are refused, the volumes are seen to all the same.
        .or(() -> swap.firstOf(this::carryMarks).filter(step -> !step.decision().waits()))
        .or(() -> swap.firstOf(this::settle))
        .or(() -> swap.firstOf(this::carryMarks))
        .or(
            () ->
                unplaced.map(
                    pod ->
                        site.awaitBriskly(
                            "waiting for pod " + pod.name() + " to be scheduled", swap.since())))
        .orElseGet(
            () ->
                site.drop(
                    swap.record(),
                    "the claims of " + swap.plan().pod() + " have moved",
                    Notice.Action.MigrationFinished))
        .sharing();
  }
}
