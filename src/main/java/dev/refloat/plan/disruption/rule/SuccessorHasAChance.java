package dev.refloat.plan.disruption.rule;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;
import java.util.function.Predicate;

/** A pod that has just crashed may come round; on a revision that fails everywhere it cannot. */
final class SuccessorHasAChance implements Restraint {
  @Override
  public Optional<Objection> restrain(Candidate candidate, SetRollout rollout) {
    Pod pod = candidate.pod();
    Predicate<Pod> longUnready =
        other -> other.unreadyFor(rollout.options().stuckAfter(), rollout.input().now());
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
