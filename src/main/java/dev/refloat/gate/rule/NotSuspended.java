package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** The emergency brake stops every write, so not even a promotion gets past it. */
public final class NotSuspended implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return Objection.lasting(
            Reason.Suspended, "Refloat is suspended. " + rollout.context().toResume())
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

  @Override
  public boolean appliesTo(Occasion occasion) {
    return true;
  }

  @Override
  public boolean holdsToTheEnd() {
    return true;
  }
}
