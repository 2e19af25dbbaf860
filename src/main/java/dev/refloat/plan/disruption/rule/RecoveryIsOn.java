package dev.refloat.plan.disruption.rule;

import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** With the strategy None a stuck pod is only reported. */
final class RecoveryIsOn implements Restraint {
  @Override
  public Optional<Objection> restrain(Candidate candidate, SetRollout rollout) {
    return Objection.lasting(
            Reason.PodStuck,
            "spec.recovery.strategy is None. Delete the pod, or choose another strategy.")
        .when(
            candidate.stuck()
                && rollout.options().recoveryStrategy() == RefloatSpec.RecoveryStrategy.None);
  }
}
