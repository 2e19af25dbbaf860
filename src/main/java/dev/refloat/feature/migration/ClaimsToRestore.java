package dev.refloat.feature.migration;

import dev.refloat.api.Reason;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/**
 * A pod's PVCs are to be restored from their snapshots.
 *
 * @param isRequested whether this is the cause for a user's restores, or for those of {@code
 *     restoreOnRollback}. For these a broken pod goes no sooner than in any rollback.
 */
public record ClaimsToRestore(@Override boolean isRequested) implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.ordinals().wanted().stream()
        .filter(
            pod ->
                !pod.meta().deleting()
                    && (rollout.onWantedRevision(pod)
                        || rollout.policy().reaches(rollout.ordinals(), pod)))
        .filter(
            pod ->
                Replacement.of(rollout.context(), pod.name())
                    .filter(found -> found.isRestore() && found.isRequested() == isRequested)
                    .isPresent())
        .toList();
  }

  @Override
  public String purpose() {
    return "get its data back from its snapshots";
  }

  @Override
  public Reason reason() {
    return Reason.Restoring;
  }

  @Override
  public boolean movesData() {
    return true;
  }

  @Override
  public Optional<Occasion> occasion() {
    return Optional.of(Occasion.ROLLBACK);
  }
}
