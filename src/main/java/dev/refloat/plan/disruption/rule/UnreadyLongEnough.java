package dev.refloat.plan.disruption.rule;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** A pod that shows no fault may be starting, or replaying a log. */
final class UnreadyLongEnough implements Restraint {
  @Override
  public Optional<Objection> restrain(Candidate candidate, SetRollout rollout) {
    return Objection.passing(
            "It shows no lasting fault, so it is given recovery.stuckAfterSeconds to become Ready.")
        .when(!candidate.stuck());
  }
}
