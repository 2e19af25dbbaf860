package dev.refloat.feature.recovery;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A pod that is merely slow may be replaying a log, and so may its peers. */
public final class SlowPodsOneAtATime implements RecoveryRule {
  @Override
  public Optional<Objection> checkRecovery(Candidate candidate, SetRollout rollout) {
    Ordinals ordinals = rollout.ordinals();
    boolean waits =
        candidate.cause().comesBack()
            ? rollout.replacing()
            : ordinals.allSurplus().stream().anyMatch(other -> other.meta().deleting());
    return Objection.passing(
            Reason.RecoveryWaiting,
            "Pods that show no fault are replaced one at a time. It will go once the pods on the"
                + " wanted revision are Ready.")
        .when(candidate.stuck() && !candidate.pod().visiblyBroken() && waits);
  }
}
