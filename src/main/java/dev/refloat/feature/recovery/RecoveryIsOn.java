package dev.refloat.feature.recovery;

import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** With the strategy None a stuck pod is only reported. */
public final class RecoveryIsOn implements RecoveryRule {
  @Override
  public Optional<Objection> checkRecovery(Candidate candidate, SetRollout rollout) {
    return Objection.lasting(
            Reason.PodStuck,
            "Refloat may not free it, since spec.recovery.strategy is None. Delete the pod, or"
                + " choose another strategy.")
        .when(
            candidate.stuck()
                && rollout.options().recoveryStrategy() == RefloatSpec.RecoveryStrategy.None);
  }
}
