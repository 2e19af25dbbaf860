package dev.refloat.plan;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.disruption.Gate;
import dev.refloat.plan.disruption.GatedWrites;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.recreate.RecoveryByRecreate;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.status.Progress;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.storage.ClaimUpkeep;

/** Looks after a child that is as its resource asks: its stuck pods, its claims, its progress. */
final class Upkeep {

  private Upkeep() {}

  static Decision next(PlanInput input, DesiredState desired, Child child) {
    Decision ofPods = gate(input, desired, child).next();
    Decision decision =
        ofPods.waits()
            ? Rollback.instead(
                input,
                desired,
                child,
                ofPods,
                restored -> GatedWrites.ofUpdate(input, desired, child, restored))
            : ofPods;
    if (!decision.waits() || desired.suspended() || input.snapshot().record().isPresent()) {
      return decision;
    }
    return ClaimUpkeep.during(input, child, decision);
  }

  static Gate gate(PlanInput input, DesiredState desired, Child child) {
    return new Gate(
        input, desired, child, RecoveryByRecreate::free, () -> Progress.of(input, child));
  }
}
