package dev.refloat.feature.recovery;

import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A pod that shows no fault may be starting, or replaying a log. */
public final class UnreadyLongEnough implements RecoveryRule {
  @Override
  public Optional<Objection> checkRecovery(Candidate candidate, SetRollout rollout) {
    return Objection.passing(
            "It shows no lasting fault, so it is given recovery.stuckAfterSeconds to become Ready.")
        .when(!candidate.stuck());
  }
}
