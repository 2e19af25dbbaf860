package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.core.Action;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.ClaimTemplate;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Steps 1 to 3: the copy while the pod runs, and the final one while it is held. Any failure leaves
 * the pod on its old data.
 */
record CopyClaims(Swap swap) {

  /** Empty while it is the gate's turn. */
  Optional<MoveStep> next() {
    DataMover mover = swap.mover();
    Optional<Pod> held = swap.pod().filter(pod -> MoveWrites.isHeld(pod) && pod.meta().deleting());
    Optional<MoveStep> undo =
        reasonToUndo().or(() -> held.flatMap(this::reasonToUndoFinalCopy)).map(swap::undo);
    if (undo.isPresent()) {
      return undo.map(MoveStep::sharing);
    }
    Optional<Pod> running = swap.pod().filter(pod -> !pod.meta().deleting());
    Optional<MoveStep> preparing =
        obstacle()
            .filter(any -> held.isEmpty())
            .map(
                words ->
                    mover
                        .sweepCopies(Optional.empty())
                        .filter(sweep -> !sweep.waits())
                        .orElse(mover.held(words)))
            .or(() -> swap.firstOf(swap.steps()::retainOld))
            // Until the pod has a node, nothing says where its targets belong.
            .or(
                () ->
                    running.isPresent() || swap.podless()
                        ? swap.firstOf(this::createNext)
                        : Optional.empty());
    if (preparing.isPresent()) {
      return preparing.map(MoveStep::sharing);
    }
    if (held.isPresent() || swap.podless()) {
      return Optional.of(finalCopy(held));
    }
    // A copy pod would keep the volume on its node, and so a lost pod from returning elsewhere.
    return (running.isEmpty() || swap.plan().phase() == MigrationPlan.Phase.Copied
            ? mover.sweepCopies(Optional.empty())
            : running.map(this::firstCopy))
        .map(MoveStep::sharing);
  }

  /**
   * What is known to keep the move from ending, with the way out. No pod goes while there is one.
   */
  Optional<String> obstacle() {
    return swap.obstacles().ofClaims()
        .or(swap.obstacles()::tooManyMarks)
        .or(
            () ->
                swap.podless()
                    ? Optional.empty()
                    : placement()
                        .obstacle(
                            targets(), () -> swap.obstacles().noNodeWith(swap::targetVolume, Instant.MAX)));
  }

  private Optional<String> reasonToUndo() {
    DataMover mover = swap.mover();
    if (!swap.stillWanted()) {
      return Optional.of("it is no longer asked for");
    }
    if (Replacement.of(mover.context(), swap.plan().pod()).isPresent()) {
      return Optional.of("a restore or a reseed goes first");
    }
    if (swap.record().format() == 1) {
      return Optional.of("an earlier version began it, and did not check its target");
    }
    if (swap.mayHaveHadPod()
        || (!swap.podless() && swap.pod().isEmpty() && !mover.wants(swap.plan().pod()))) {
      return Optional.of("the StatefulSet was scaled");
    }
    boolean copied =
        swap.plan().phase() == MigrationPlan.Phase.Copied
            || swap.pod().filter(MoveWrites::isHeld).isPresent();
    for (MigrationPlan.Move move : swap.plan().moves()) {
      Optional<Claim> next = swap.next(move);
      if (swap.original(move).filter(claim -> !claim.meta().deleting()).isEmpty()
          || next.map(target -> target.meta().deleting())
              .orElse(copied || mover.storage().claim(move.next()).isPresent())) {
        return Optional.of("a PVC of it was deleted");
      }
      if (next.filter(
              target ->
                  target.spec().bytes().compareTo(move.asWanted().spec().bytes()) >= 0
                      && target.largestBytes().compareTo(size(move)) < 0)
          .isPresent()) {
        return Optional.of("PVC " + move.claim() + " has grown past its copy");
      }
      if (next.filter(placement()::isLeftBehind).isPresent()) {
        return Optional.of("its pod has come to a node where the copy is of no use");
      }
    }
    List<String> due =
        MovingClaims.behind(mover.context().snapshot(), mover.set().orElseThrow()).stream()
            .map(claim -> claim.meta().name())
            .toList();
    return Optional.of("its PVCs need no copy any more")
        .filter(any -> swap.plan().moves().stream().noneMatch(move -> due.contains(move.claim())));
  }

  /** None of these is the data's fault, so the move starts anew by itself once it can. */
  private Optional<String> reasonToUndoFinalCopy(Pod held) {
    DataMover mover = swap.mover();
    if (!held.stopped() && (held.lostWithNode() || mover.onLostNode(held))) {
      return Optional.of("node " + held.node() + " is lost");
    }
    return mover
        .lostNodeOfCopy()
        .map(node -> "node " + node + " is lost")
        .or(
            swap.obstacles()::anyOldClaimStays)
        .or(() -> swap.otherUser().map(pod -> "pod " + pod.name() + " also uses one of its PVCs"))
        .or(() -> swap.obstacles().noNodeWith(swap::targetVolume, mover.lostBy()))
        .or(
            () ->
                Optional.of(
                        "node " + held.node() + " is lost, and no other reaches the old volumes")
                    .filter(
                        any ->
                            mover.onLostNode(held)
                                && swap.obstacles().noNodeWith(MigrationPlan.Move::oldVolume, mover.lostBy())
                                    .isPresent()));
  }

  private Optional<MoveStep> createNext(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    if (swap.next(move).isPresent()) {
      return Optional.empty();
    }
    NewClaim target =
        move.asWanted().next(move.next(), mover.workload().label()).atLeast(size(move));
    return Optional.of(
        mover.take(
            new Action.Create(
                ApiType.CLAIM, placement().placed(target, swap.original(move).orElseThrow())),
            "creating PVC " + move.next()));
  }

  private BigDecimal size(MigrationPlan.Move move) {
    Child set = swap.mover().set().orElseThrow();
    return MovingClaims.sizeOfCopy(
        swap.original(move).orElseThrow(),
        ClaimTemplate.named(set.claimTemplates(), move.template()).orElseThrow(),
        set);
  }

  private MoveStep firstCopy(Pod pod) {
    CopyJob job = job(false);
    CopyJob.State outcome =
        job.outcome("copying the PVCs of pod " + pod.name() + " while it runs");
    if (outcome instanceof CopyJob.Failed failed) {
      return job.retry(failed);
    }
    return outcome instanceof CopyJob.Running running
        ? running.next()
        : swap.mover()
            .note(
                swap.record(),
                swap.plan().in(MigrationPlan.Phase.Copied, swap.mover().context().now()),
                "the first copy for pod " + pod.name() + " is made");
  }

  private MoveStep finalCopy(Optional<Pod> held) {
    DataMover mover = swap.mover();
    if (held.filter(pod -> !pod.stopped()).isPresent()) {
      return mover.awaitStop(held.get());
    }
    if (swap.otherUser().isPresent()) {
      return mover
          .sweepCopies(Optional.empty())
          .orElse(
              mover.held(
                  "pod "
                      + swap.otherUser().get().name()
                      + " names a PVC of "
                      + swap.plan().pod()
                      + ". Delete that pod"))
          .sharing();
    }
    CopyJob job = job(true);
    CopyJob.State outcome =
        job.outcome("making and comparing the final copy for " + swap.plan().pod());
    if (outcome instanceof CopyJob.Failed failed) {
      return held.isEmpty()
          ? job.retry(failed).sharing()
          : swap.fail(failed.words(), "the final copy has failed");
    }
    if (outcome instanceof CopyJob.Running running) {
      return held.isPresent() ? running.next() : running.next().sharing();
    }
    if (!targets().stream().allMatch(Claim::bound)) {
      return mover.await("waiting for the new PVCs to show as bound");
    }
    return mover.take(
        DataMover.noting(swap.record(), swap.verified(held)),
        "the copy for " + swap.plan().pod() + " equals its source",
        EventReason.CopyVerified);
  }

  private List<Claim> targets() {
    return swap.plan().moves().stream().flatMap(move -> swap.next(move).stream()).toList();
  }

  private CopyPlacement placement() {
    return new CopyPlacement(swap.mover(), swap.template(), swap.plan().pod());
  }

  private CopyJob job(boolean last) {
    List<CopyJob.Pair> pairs =
        swap.plan().moves().stream()
            .map(
                move ->
                    new CopyJob.Pair(
                        move.template(),
                        swap.original(move).orElseThrow(),
                        swap.next(move).orElseThrow()))
            .toList();
    return new CopyJob(
        swap.mover(), swap.record().meta(), swap.template(), swap.plan().pod(), pairs, last);
  }
}
