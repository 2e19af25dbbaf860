package dev.refloat.core;

import dev.refloat.api.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the outcome of a pass. The same context always gives the same outcome. */
public final class Planner {
  private Planner() {}

  public static Outcome next(RolloutContext context) {
    List<Phase> passed = new ArrayList<>();
    for (Phase phase : context.features().all(Phase.class)) {
      Optional<Outcome> outcome = phase.next(context);
      if (outcome.isPresent()) {
        return afterSecondTurns(context, passed, outcome.get());
      }
      passed.add(phase);
    }
    return afterSecondTurns(
        context, passed, new Wait(Reason.Recreating.saying("The resource is gone.")));
  }

  private static Outcome afterSecondTurns(
      RolloutContext context, List<Phase> passed, Outcome outcome) {
    if (!(outcome instanceof Wait || outcome instanceof Done)) {
      return outcome;
    }
    Assessment idle =
        outcome instanceof Wait wait ? wait.assessment() : ((Done) outcome).assessment();
    return passed.stream()
        .flatMap(phase -> phase.whenLaterPhasesWait(context, idle).stream())
        .findFirst()
        .orElse(outcome);
  }
}
