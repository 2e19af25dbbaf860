package dev.refloat.feature.trialpod;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.StageRule;
import java.util.Optional;

/** No pod goes for a template until a trial pod has shown that the kubelet can start it. */
public final class TrialPassed implements StageRule {
  @Override
  public Optional<Objection> hold(Candidate candidate, SetRollout rollout, CanaryProgress stages) {
    Optional<Objection> waits = stages.stage(TrialPod.class).flatMap(TrialPod::waits);
    if (!candidate.cause().drains()) {
      return waits;
    }
    // True in a rollback, and in an undo with no steps left to pass.
    boolean returnsOnTriedTemplate =
        rollout.rollsBack() || (!stages.unproven() && rollout.desired().goesBack(rollout.set()));
    return waits.filter(objection -> candidate.ready() && returnsOnTriedTemplate);
  }

  @Override
  public boolean appliesTo(Occasion occasion) {
    return occasion == Occasion.DRAIN || StageRule.super.appliesTo(occasion);
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.TRIAL_POD);
  }
}
