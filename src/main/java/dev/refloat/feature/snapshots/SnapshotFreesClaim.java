package dev.refloat.feature.snapshots;

import dev.refloat.core.Objection;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * A PVC cannot be deleted while a snapshot of it is not ready, so its replacement waits for that.
 */
public final class SnapshotFreesClaim implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return VolumeSnapshots.allOf(rollout.context().snapshot()).stream()
        .filter(
            snapshot ->
                candidate.cause().movesData()
                    && snapshot.isInProgress()
                    && candidate.pod().claims().contains(snapshot.claim()))
        .findFirst()
        .map(SnapshotsReady::waitFor);
  }

  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
