package dev.refloat.feature.migration;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Discards a record that has come back from a backup. It names volumes that may belong to the
 * workload that was backed up, so nothing is written but pods' finalizers and the record itself.
 */
record RestoredRecord(DataMover mover, MigrationRecord record) {
  /** Empty for a record that is where it was made. */
  Optional<MoveStep> discard() {
    if (!isRestored()) {
      return Optional.empty();
    }
    // The marks on their claims begin a new record for these, and they must not return before.
    List<String> toFill =
        new FillTargets(mover.context()).unfilled().stream().map(FillTargets.Target::pod).toList();
    return mover.storage().pods().stream()
        .filter(pod -> MoveWrites.isHeld(pod) && !toFill.contains(pod.name()))
        .findFirst()
        .map(pod -> mover.lift(pod, List.of()))
        .or(() -> mover.sweepCopies(Optional.empty()))
        .or(
            () ->
                Optional.of(
                    mover.drop(
                        record,
                        "a record that was restored from a backup is discarded",
                        record.plan().from().undone())));
  }

  private boolean isRestored() {
    MigrationPlan plan = record.plan();
    if (!record.namespace().equals(mover.namespace())) {
      return true;
    }
    if (!plan.recordUid().isEmpty()) {
      return !plan.recordUid().equals(record.meta().uid());
    }
    // Format 1, or a record as it was created. Only its claims' UIDs can tell.
    return !plan.moves().isEmpty()
        && mover.storage().volumes().isPresent()
        && plan.moves().stream().noneMatch(this::uidsMatch);
  }

  private boolean uidsMatch(MigrationPlan.Move move) {
    List<String> uids = List.of(move.claimUid(), move.nextUid());
    String retired = MigrationPlan.retired(move.claim(), move.oldVolume());
    MigrationPlan.Phase phase = record.plan().phase();
    // Later in a move no UID is left, but the old volume is where only this move would put it.
    return new Swap(mover, record).original(move).isPresent()
        || Stream.of(move.oldVolume(), move.newVolume())
            .flatMap(name -> mover.storage().volume(name).stream())
            .anyMatch(volume -> !volume.claimUid().isEmpty() && uids.contains(volume.claimUid()))
        || mover
            .storage()
            .volume(move.oldVolume())
            .filter(
                old ->
                    old.isFor(mover.namespace(), retired)
                        ? phase == MigrationPlan.Phase.Retiring
                            || phase == MigrationPlan.Phase.Undoing
                        : old.isFor(mover.namespace(), move.claim())
                            && phase == MigrationPlan.Phase.Undoing)
            .isPresent();
  }
}
