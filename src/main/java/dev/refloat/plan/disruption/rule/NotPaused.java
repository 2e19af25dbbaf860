package dev.refloat.plan.disruption.rule;

import dev.refloat.api.Reason;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.render.Promotion;
import java.util.Optional;

/** No pod goes while the resource is paused. */
final class NotPaused implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return rollout.policy().paused() && rollout.promotion().filter(Promotion::paused).isEmpty()
        ? Optional.of(
            Objection.lasting(
                Reason.Paused, "The rollout is paused. To go on: " + rollout.command("resume")))
        : Optional.empty();
  }

  /** A promotion lifts only the pause that it found. */
  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
