package dev.refloat.plan;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.disruption.Disruptions;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.recreate.RecoveryByRecreate;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.status.Progress;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.ClaimUpkeep;

/** Looks after a child that is as its resource asks: its stuck pods, its claims, its progress. */
final class Upkeep {

  private Upkeep() {}

  static Decision next(PlanInput input, DesiredState desired, Child child) {
    Decision ofPods =
        Disruptions.next(input, desired, child, RecoveryByRecreate::free)
            .orElseGet(() -> Progress.of(input, child));
    Decision decision =
        ofPods.step().equals(Step.NONE) ? Rollback.instead(input, desired, child, ofPods) : ofPods;
    if (!decision.step().equals(Step.NONE)
        || desired.suspended()
        || input.snapshot().record().isPresent()) {
      return decision;
    }
    return ClaimUpkeep.during(input, child, decision);
  }
}
