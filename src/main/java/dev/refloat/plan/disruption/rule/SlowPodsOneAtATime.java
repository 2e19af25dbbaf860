package dev.refloat.plan.disruption.rule;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** A pod that is merely slow may be replaying a log, and so may its peers. */
final class SlowPodsOneAtATime implements Restraint {
  @Override
  public Optional<Objection> restrain(Candidate candidate, SetRollout rollout) {
    Ordinals ordinals = rollout.ordinals();
    // Under OrderedReady a higher pod that is gone cannot return before this one is Ready.
    boolean replacing =
        rollout.set().parallel()
            && (!ordinals.complete()
                || ordinals.wanted().stream().anyMatch(other -> other.meta().deleting()));
    boolean waits =
        candidate.cause().comesBack()
            ? replacing || !rollout.updated().stream().allMatch(Pod::ready)
            : ordinals.allSurplus().stream().anyMatch(other -> other.meta().deleting());
    return new Objection(
            "Pods that show no fault are replaced one at a time. It will go once the pods on the"
                + " wanted revision are Ready.",
            Optional.of(Reason.RecoveryWaiting),
            false)
        .when(candidate.stuck() && !candidate.pod().visiblyBroken() && waits);
  }
}
