package dev.refloat.plan.disruption.rule;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** The emergency brake stops every write, so not even a promotion gets past it. */
final class NotSuspended implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return Objection.lasting(
            Reason.Suspended,
            "Refloat is suspended. Remove the annotation " + Keys.SUSPEND + " to go on.")
        .when(rollout.desired().suspended());
  }

  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return false;
  }

  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
