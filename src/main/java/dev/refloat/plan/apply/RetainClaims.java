package dev.refloat.plan.apply;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Manifest;
import java.util.Optional;

/**
 * A retention policy of Retain only keeps data, and whoever sets it may be about to delete or scale
 * down. So it reaches the StatefulSet first, whatever holds the rest of the edit.
 */
public final class RetainClaims {
  private RetainClaims() {}

  public static Optional<Decision> ahead(PlanInput input, DesiredState desired) {
    return input
        .snapshot()
        .child()
        .filter(set -> set.kind() == Kind.STATEFUL_SET && desired.owns(set) && !desired.suspended())
        .filter(set -> !set.meta().deleting() && set.meta().annotation(Keys.INTERIM).isEmpty())
        .flatMap(set -> write(input, desired, set));
  }

  private static Optional<Decision> write(PlanInput input, DesiredState desired, Child set) {
    Manifest retaining = set.lastApplied().retainingClaimsAs(desired.wanted());
    if (retaining.equals(set.lastApplied())) {
      return Optional.empty();
    }
    Step step = new Step.UpdateChild(set.updated(retaining, false), desired.drift(set).template());
    return Optional.of(
            Decision.take(step, input.applying())
                .announcing(
                    Notice.Action.ClaimsProtected, input.title() + " now retains its claims."))
        .filter(any -> input.refusal(step).isEmpty());
  }
}
