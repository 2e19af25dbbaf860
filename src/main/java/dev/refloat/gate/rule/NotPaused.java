package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.render.Promotion;
import java.util.Optional;

/** No pod goes while the resource is paused. */
public final class NotPaused implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return rollout.policy().paused() && rollout.promotion().filter(Promotion::paused).isEmpty()
        ? Optional.of(
            Objection.lasting(
                Reason.Paused,
                "The rollout is paused. To go on: " + rollout.context().command("resume")))
        : Optional.empty();
  }

  /** A promotion lifts only the pause that it found. */
  @Override
  public boolean liftedByPromotion() {
    return false;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.END_OF_PAUSE);
  }
}
