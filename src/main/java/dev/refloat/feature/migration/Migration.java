package dev.refloat.feature.migration;

import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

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
 * <p>A restore and a reseed are the same replacement from another {@link ClaimSource}. {@link
 * ProvideClaims} takes the place of the copies for them.
 *
 * <p>Until a claim is deleted, {@link UndoSwap} can lead back. {@link FillClaims} serves {@code
 * copyFrom}.
 */
public final class Migration implements Phase {
  /** A step that keeps no edit waiting lets the later phases go first. */
  @Override
  public Optional<Outcome> next(RolloutContext context) {
    DataMover mover = DataMover.ofRecord(context);
    return isUnderWay(mover)
        ? next(mover).filter(step -> step.exclusive() || !step.waits()).map(MoveStep::outcome)
        : Optional.empty();
  }

  /**
   * Status tells of the move, unless another hold says more than a move that is merely on its way.
   */
  @Override
  public Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    DataMover mover = DataMover.ofRecord(context);
    if (!isUnderWay(mover)) {
      return Optional.empty();
    }
    Optional<MoveStep> own = next(mover);
    if (context.ifResource().isEmpty()) {
      return Optional.of(own.orElseGet(() -> mover.await("waiting for its pods to go")).outcome());
    }
    // The gate had let this pod go, and no longer does.
    Optional<Pod> kept =
        mover
            .storage()
            .record()
            .flatMap(record -> mover.storage().pod(record.plan().pod()))
            .filter(pod -> MoveWrites.isHeld(pod) && !pod.meta().deleting() && !theirs.keepsTurn());
    if (kept.isPresent()) {
      return Optional.of(mover.lift(kept.get(), List.of()).outcome());
    }
    if (!theirs.status().ready()
        && mover.set().filter(set -> MoveAndRollout.editGoesFirst(context, set)).isPresent()) {
      return Optional.empty();
    }
    return own.filter(step -> !theirs.status().stalls() || step.stalls()).map(MoveStep::outcome);
  }

  private static boolean isUnderWay(DataMover mover) {
    Optional<MigrationRecord> record = mover.storage().record();
    if (record.isEmpty()
        && mover.desired().filter(wanted -> Storage.concerns(wanted.workload())).isEmpty()) {
      return false;
    }
    boolean stopped =
        mover
            .desired()
            .filter(
                wanted ->
                    wanted.suspended()
                        || wanted.unusable()
                        || mover
                            .set()
                            .filter(set -> !wanted.owns(set) && !wanted.mayAdopt(set))
                            .isPresent())
            .isPresent();
    // The brake, or a spec that cannot be read, must not leave a pod down or an old volume without
    // its retired PVC.
    return !stopped
        || mover.storage().pods().stream()
            .anyMatch(
                pod -> MoveWrites.isHeld(pod) || (RestoreHold.isOn(pod) && pod.meta().deleting()))
        || record
            .filter(
                found ->
                    found.plan().phase() == MigrationPlan.Phase.Swapping
                        || found.plan().phase() == MigrationPlan.Phase.Retiring)
            .isPresent();
  }

  private static Optional<MoveStep> next(DataMover mover) {
    Optional<MigrationRecord> record = mover.storage().record();
    Optional<MigrationRecord> going = record.filter(found -> found.meta().deleting());
    if (going.filter(found -> !found.hasFinalizer()).isPresent()) {
      return Optional.of(mover.await("waiting for its last record to go"));
    }
    // All was deleted, the record too: no pod will return. Volumes stay retained.
    if (going.isPresent() && mover.desired().isEmpty() && mover.set().isEmpty()) {
      return mover.storage().pods().stream()
          .filter(MoveWrites::isHeld)
          .findFirst()
          .map(pod -> mover.lift(pod, List.of()))
          .or(() -> mover.release(going.get()));
    }
    Optional<MoveStep> restored =
        record.flatMap(found -> new RestoredRecord(mover, found).discard());
    if (restored.isPresent()) {
      return restored;
    }
    if (record.filter(found -> found.plan().phase() != MigrationPlan.Phase.Filling).isEmpty()) {
      return new FillClaims(mover).next();
    }
    Swap swap = new Swap(mover, record.get());
    FillTargets targets = new FillTargets(mover.context());
    if (targets.unfilled().isEmpty() && targets.problem().isEmpty()) {
      return notingStall(swap, next(swap));
    }
    // The edit that asks for them must not reach the set before they are made.
    return swap.plan().copying()
        ? Optional.of(swap.undo("copyFrom goes first"))
        : next(swap).map(step -> new MoveStep(step.outcome(), true));
  }

  /**
   * The record says that the move is stalled, so that a later edit may go first. A first copy that
   * is only tried again still counts as stalled.
   */
  private static Optional<MoveStep> notingStall(Swap swap, Optional<MoveStep> own) {
    MigrationPlan plan = swap.plan();
    boolean stalls = own.filter(step -> step.stalls() && !step.exclusive()).isPresent();
    boolean recovered = own.isEmpty() && plan.phase() == MigrationPlan.Phase.Copied;
    Action.Write note = DataMover.noting(swap.record(), plan.stalling(stalls));
    if (!(plan.stalled() ? recovered : stalls)
        || swap.mover().context().refusal(note).isPresent()) {
      return own;
    }
    return Optional.of(
        own.map(step -> new MoveStep(new Act(note, step.outcome().status()), false))
            .orElseGet(() -> swap.mover().take(note, swap.title() + " goes on")));
  }

  private static Optional<MoveStep> next(Swap swap) {
    return switch (swap.plan().phase()) {
      case Swapping -> Optional.of(new SwapClaims(swap).swapNames());
      case Retiring -> Optional.of(new SwapClaims(swap).retireOld());
      case Undoing -> Optional.of(new UndoSwap(swap).next());
      default -> swap.copies() ? new CopyClaims(swap).next() : new ProvideClaims(swap).next();
    };
  }
}
