package dev.refloat.plan.storage.migration;

import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.plan.step.Notice;
import dev.refloat.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;

/**
 * Lets a pod return on its old data, and removes the copy. The old volume ends with a claim: its
 * own, the same name again if that was deleted under a pod that is to return, or a retired one.
 */
record UndoSwap(Swap swap) {
  Progression next() {
    Site site = swap.site();
    if (site.storage().volumes().isEmpty()) {
      return swap.pod()
          .filter(pod -> pod.held() && site.claimsOf(pod).stream().noneMatch(Claim::doomed))
          .map(pod -> site.lift(pod, List.of()))
          .orElseGet(
              () ->
                  swap.volumes()
                      .retain(swap.plan().moves().get(0).oldVolume())
                      .orElseThrow()
                      .sharing());
    }
    return swap.firstOf(swap::unreserveCopy)
        .or(() -> site.sweepCopies(Optional.empty()).filter(sweep -> !sweep.decision().waits()))
        .or(() -> swap.firstOf(this::reserveOld))
        .or(() -> swap.pod().filter(Pod::held).map(pod -> site.lift(pod, site.claimsOf(pod))))
        .or(() -> swap.firstOf(this::rebindOld))
        .orElseGet(
            () ->
                swap.firstOf(move -> swap.settle(move, move.oldVolume()))
                    .or(() -> swap.firstOf(swap::dropCopy))
                    .or(() -> site.sweepCopies(Optional.empty()))
                    .orElseGet(this::finish)
                    .sharing());
  }

  private Optional<Volume> old(MigrationPlan.Move move) {
    return swap.site().storage().volume(move.oldVolume());
  }

  /** For a claim that is going under a pod that is to return, which would else get an empty one. */
  private Optional<Progression> reserveOld(MigrationPlan.Move move) {
    Site site = swap.site();
    if (swap.original(move).filter(claim -> claim.meta().deleting()).isEmpty()
        || !site.wants(swap.plan().pod())) {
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
                                site.held(
                                        "claim "
                                            + move.claim()
                                            + " was deleted, and its volume "
                                            + move.oldVolume()
                                            + " does not fit the claim template, so its pod would"
                                            + " return on an empty one. Revert the template")
                                    .sharing()));
  }

  private Optional<Progression> rebindOld(MigrationPlan.Move move) {
    Site site = swap.site();
    boolean podRuns = swap.pod().filter(pod -> pod.started() && !pod.meta().deleting()).isPresent();
    return old(move)
        .filter(
            volume ->
                volume.isFor(site.namespace(), move.claim())
                    && !volume.claimUid().equals(move.claimUid()))
        .flatMap(
            volume ->
                template(move)
                    .filter(template -> volume.fits(template.spec()))
                    .flatMap(
                        template ->
                            swap.rebind(
                                move,
                                volume,
                                site.set().orElseThrow().claimFor(template, swap.plan().pod()))))
        .map(step -> podRuns ? underRunningPod(move, step).sharing() : step);
  }

  private Progression underRunningPod(MigrationPlan.Move move, Progression rebinding) {
    Site site = swap.site();
    return site.storage().claim(move.claim()).filter(Claim::staysLost).isPresent()
        ? rebinding
        : site.await(
            "claim "
                + move.claim()
                + " is Terminating, and gets its volume back when pod "
                + swap.plan().pod()
                + " is deleted");
  }

  private Optional<ClaimTemplate> template(MigrationPlan.Move move) {
    return swap.site()
        .set()
        .flatMap(set -> ClaimTemplate.named(set.claimTemplates(), move.template()));
  }

  private Progression finish() {
    Site site = swap.site();
    MigrationPlan plan = swap.plan();
    boolean sameTry = swap.stillWanted() && site.retry().equals(plan.retry());
    return sameTry && !plan.failure().isEmpty()
        ? site.release(swap.record())
            .orElse(
                site.held(
                    "the final copy has failed, since "
                        + plan.failure()
                        + ". Pod "
                        + plan.pod()
                        + " is on its old data. To try again: kubectl refloat retry -n "
                        + site.namespace()
                        + " msts/"
                        + plan.set()
                        + " "))
        : site.drop(
            swap.record(),
            "the move of " + plan.pod() + " is undone",
            Notice.Action.MigrationUndone);
  }
}
