package dev.refloat.feature.migration;

import dev.refloat.workload.Claim;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;

/**
 * Lets a pod return on its old data, and removes the copy. The old volume ends with a claim: its
 * own, the same name again if that was deleted under a pod that is to return, or a retired one.
 */
record UndoSwap(Swap swap) {
  MoveStep next() {
    DataMover mover = swap.mover();
    if (mover.storage().volumes().isEmpty()) {
      return swap.pod()
          .filter(
              pod ->
                  MoveWrites.isHeld(pod) && mover.claimsOf(pod).stream().noneMatch(Claim::doomed))
          .map(pod -> mover.lift(pod, List.of()))
          .orElseGet(
              () ->
                  swap.volumes()
                      .retain(swap.plan().moves().get(0).oldVolume())
                      .orElseThrow()
                      .sharing());
    }
    return swap.firstOf(swap.steps()::unreserveCopy)
        .or(() -> mover.sweepCopies(Optional.empty()).filter(sweep -> !sweep.waits()))
        .or(() -> swap.firstOf(this::reserveOld))
        .or(
            () ->
                swap.pod()
                    .filter(MoveWrites::isHeld)
                    .map(pod -> mover.lift(pod, mover.claimsOf(pod))))
        .or(() -> swap.firstOf(this::rebindOld))
        .orElseGet(
            () ->
                swap.firstOf(move -> swap.steps().settle(move, move.oldVolume()))
                    .or(() -> swap.firstOf(swap.steps()::dropCopy))
                    .or(() -> mover.sweepCopies(Optional.empty()))
                    .orElseGet(this::finish)
                    .sharing());
  }

  private Optional<Volume> old(MigrationPlan.Move move) {
    return swap.mover().storage().volume(move.oldVolume());
  }

  /** For a claim that is going under a pod that is to return, which would else get an empty one. */
  private Optional<MoveStep> reserveOld(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    if (swap.original(move).filter(claim -> claim.meta().deleting()).isEmpty()
        || !mover.wants(swap.plan().pod())) {
      return Optional.empty();
    }
    return old(move)
        .filter(volume -> swap.isOnRecord(move, volume))
        .flatMap(
            volume ->
                template(move).filter(template -> volume.fits(template.spec())).isPresent()
                    ? swap.volumes()
                        .retain(move.oldVolume())
                        .or(() -> swap.volumes().reserve(volume, move.claim()))
                    : template(move)
                        .map(
                            any ->
                                mover
                                    .held(
                                        "PVC "
                                            + move.claim()
                                            + " was deleted, and its volume "
                                            + move.oldVolume()
                                            + " does not fit the PVC template, so its pod would"
                                            + " return on an empty one. Revert the template")
                                    .sharing()));
  }

  private Optional<MoveStep> rebindOld(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    boolean podRuns = swap.pod().filter(pod -> pod.started() && !pod.meta().deleting()).isPresent();
    return old(move)
        .filter(
            volume ->
                volume.isFor(mover.namespace(), move.claim())
                    && !volume.claimUid().equals(move.claimUid()))
        .flatMap(
            volume ->
                template(move)
                    .filter(template -> volume.fits(template.spec()))
                    .flatMap(
                        template ->
                            swap.steps()
                                .rebind(
                                    move,
                                    volume,
                                    NewClaim.ofTemplate(
                                        mover.set().orElseThrow(), template, swap.plan().pod()))))
        .map(step -> podRuns ? underRunningPod(move, step).sharing() : step);
  }

  private MoveStep underRunningPod(MigrationPlan.Move move, MoveStep rebinding) {
    DataMover mover = swap.mover();
    return mover.storage().claim(move.claim()).filter(Claim::staysLost).isPresent()
        ? rebinding
        : mover.await(
            "PVC "
                + move.claim()
                + " is Terminating, and gets its volume back when pod "
                + swap.plan().pod()
                + " is deleted");
  }

  private Optional<ClaimTemplate> template(MigrationPlan.Move move) {
    return swap.mover()
        .set()
        .flatMap(set -> ClaimTemplate.named(set.claimTemplates(), move.template()));
  }

  private MoveStep finish() {
    DataMover mover = swap.mover();
    MigrationPlan plan = swap.plan();
    boolean sameTry = swap.stillWanted() && (!swap.copies() || mover.retry().equals(plan.retry()));
    return sameTry && !plan.failure().isEmpty()
        ? mover
            .release(swap.record())
            .orElse(
                !swap.copies()
                    ? swap.held(
                        swap.title()
                            + " has failed, since "
                            + plan.failure()
                            + (plan.retry().isEmpty() ? "" : "; to try again, repeat the command"))
                    : mover.held(
                        "the final copy has failed, since "
                            + plan.failure()
                            + ". Pod "
                            + plan.pod()
                            + " is on its old data; to try again: kubectl refloat retry -n "
                            + mover.namespace()
                            + " msts/"
                            + plan.set()))
        : mover.drop(swap.record(), swap.title() + " is undone", plan.from().undone());
  }
}
