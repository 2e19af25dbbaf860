package dev.refloat.plan.storage.migration;

import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.MoveAndRollout;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Data follows its claim template. At each moment a complete copy is on a volume that nothing will
 * reclaim, and no pod starts on an empty or partial one.
 *
 * <ol>
 *   <li>The gate names the next pod ({@link SwapStart}). Its volumes are retained, and copied while
 *       it runs.
 *   <li>The gate puts a finalizer on it and takes it. Its name stays taken, so its controller
 *       waits.
 *   <li>The final copy is made and compared ({@link CopyClaims}).
 *   <li>The copy is reserved for the claim's name, the claim is deleted, and the pod let go ({@link
 *       SwapClaims}).
 *   <li>The old volume gets a retired claim.
 * </ol>
 *
 * <p>Until a claim is deleted, {@link UndoSwap} can lead back. {@link FillClaims} serves {@code
 * copyFrom}.
 */
public final class Migration {
  private Migration() {}

  /** The migration's next step, or else what the rest of the planner decides. */
  public static Optional<Decision> around(
      PlanInput input, Optional<DesiredState> desired, Supplier<Optional<Decision>> rest) {
    Site site = new Site(input, desired);
    Optional<Pod> held = site.storage().pods().stream().filter(Pod::held).findFirst();
    if (site.storage().record().isEmpty()
        && desired.filter(wanted -> wanted.workload().hasStorage()).isEmpty()) {
      return rest.get();
    }
    // The brake, or a spec that cannot be read, must not leave a pod down.
    boolean stopped =
        desired
            .filter(
                wanted ->
                    wanted.suspended()
                        || wanted.unusable()
                        || site.set()
                            .filter(set -> !wanted.owns(set) && !wanted.mayAdopt(set))
                            .isPresent())
            .isPresent();
    if (stopped
        && held.isEmpty()
        && site.storage()
            .record()
            .filter(record -> record.plan().phase() == MigrationPlan.Phase.Swapping)
            .isEmpty()) {
      return rest.get();
    }
    Optional<Progression> own = next(site);
    if (own.filter(step -> step.exclusive() || !step.decision().waits()).isPresent()) {
      return own.map(Progression::decision);
    }
    return rest.get()
        .map(other -> other.waits() ? idle(site, other, own) : other)
        .or(() -> own.map(Progression::decision))
        .or(
            () ->
                site.storage()
                    .record()
                    .map(any -> site.await("waiting for its pods to go").decision()));
  }

  /** The hold for a {@code copyFrom} that cannot be followed. */
  public static Optional<Decision> badSources(PlanInput input, DesiredState desired) {
    return new FillTargets(input, Optional.of(desired))
        .problem()
        .map(words -> new Site(input, Optional.of(desired)).held(words).decision());
  }

  private static Optional<Progression> next(Site site) {
    Optional<MigrationRecord> record = site.storage().record();
    Optional<MigrationRecord> going = record.filter(found -> found.meta().deleting());
    if (going.filter(found -> !found.hasFinalizer()).isPresent()) {
      return Optional.of(site.await("waiting for its last record to go"));
    }
    // All was deleted, the record too: no pod will return. Volumes stay retained.
    if (going.isPresent() && site.desired().isEmpty() && site.set().isEmpty()) {
      return site.storage().pods().stream()
          .filter(Pod::held)
          .findFirst()
          .map(pod -> site.lift(pod, List.of()))
          .or(() -> site.release(going.get()));
    }
    Optional<Progression> restored =
        record.flatMap(found -> new RestoredRecord(site, found).discard());
    if (restored.isPresent()) {
      return restored;
    }
    if (record.filter(found -> found.plan().phase() != MigrationPlan.Phase.Filling).isEmpty()) {
      return new FillClaims(site).next();
    }
    Swap swap = new Swap(site, record.get());
    FillTargets targets = new FillTargets(site.input(), site.desired());
    if (targets.unfilled().isEmpty() && targets.problem().isEmpty()) {
      return notingStall(swap, next(swap));
    }
    // The edit that asks for them must not reach the set before they are made.
    return swap.plan().copying()
        ? Optional.of(swap.undo("copyFrom goes first"))
        : next(swap).map(step -> new Progression(step.decision(), true));
  }

  /**
   * The record says that the move is stalled, so that a later edit may go first. A first copy that
   * is only tried again still counts as stalled.
   */
  private static Optional<Progression> notingStall(Swap swap, Optional<Progression> own) {
    MigrationPlan plan = swap.plan();
    boolean stalls = own.filter(step -> step.decision().stalls() && !step.exclusive()).isPresent();
    boolean recovered = own.isEmpty() && plan.phase() == MigrationPlan.Phase.Copied;
    Step note = Site.noting(swap.record(), plan.stalling(stalls));
    if (!(plan.stalled() ? recovered : stalls) || swap.site().input().refusal(note).isPresent()) {
      return own;
    }
    return Optional.of(
        own.map(step -> new Progression(step.decision().taking(note), false))
            .orElseGet(() -> swap.site().take(note, "the move of " + plan.pod() + " goes on")));
  }

  private static Optional<Progression> next(Swap swap) {
    return switch (swap.plan().phase()) {
      case Swapping -> Optional.of(new SwapClaims(swap).swapNames());
      case Retiring -> Optional.of(new SwapClaims(swap).retireOld());
      case Undoing -> Optional.of(new UndoSwap(swap).next());
      default -> new CopyClaims(swap).next();
    };
  }

  /**
   * When nothing else has a step. A hold of the rest says more than a migration that is merely on
   * its way.
   */
  private static Decision idle(Site site, Decision other, Optional<Progression> own) {
    // The gate had let it go, and no longer does. To look for the leader once more is no such
    // change.
    Optional<Pod> kept =
        site.storage()
            .record()
            .flatMap(record -> site.storage().pod(record.plan().pod()))
            .filter(
                pod ->
                    pod.held()
                        && !pod.meta().deleting()
                        && other.standing().reason() != Reason.Applying)
            .filter(
                any ->
                    other.standing().reason() == Reason.AwaitingLeader
                        || other
                            .blocker()
                            .filter(rule -> rule.rule().equals("LeaderLast"))
                            .isEmpty());
    if (kept.isPresent()) {
      return site.lift(kept.get(), List.of()).decision();
    }
    if (other.standing().state() != State.Ready
        && site.set().filter(set -> MoveAndRollout.editGoesFirst(site.input(), set)).isPresent()) {
      return other;
    }
    return own.map(Progression::decision)
        .filter(mine -> !other.stalls() || mine.stalls())
        .map(
            mine ->
                other.recheck().equals(Optional.of(Decision.AT_ONCE))
                    ? mine.recheckAfter(Decision.AT_ONCE)
                    : mine)
        .orElse(other);
  }
}
