package dev.refloat.feature.recovery;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.Optional;
import java.util.function.Predicate;

/** A pod that has just crashed may come round; on a revision that fails everywhere it cannot. */
public final class SuccessorHasAChance implements RecoveryRule {
  @Override
  public Optional<Objection> checkRecovery(Candidate candidate, SetRollout rollout) {
    Pod pod = candidate.pod();
    Predicate<Pod> longUnready =
        other -> other.unreadyFor(rollout.options().stuckAfter(), rollout.context().now());
    boolean revisionFails =
        rollout.updated().stream().noneMatch(Pod::ready)
            && rollout.updated().stream()
                .anyMatch(other -> other.fault().isPresent() || longUnready.test(other));
    return Objection.lasting(
            Reason.RecoveryWaiting,
            "No pod works on the wanted revision either, so it is given recovery.stuckAfterSeconds"
                + " to come round. Correct or revert the template.")
        .when(
            pod.visiblyBroken()
                && candidate.cause().comesBack()
                && !rollout.updated().contains(pod)
                && revisionFails
                && !longUnready.test(pod));
  }
}
