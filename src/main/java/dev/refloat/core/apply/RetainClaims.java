package dev.refloat.core.apply;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Manifest;
import java.util.Optional;

/**
 * A retention policy of Retain only keeps data, and whoever sets it may be about to delete or scale
 * down. So it reaches the StatefulSet first, whatever holds the rest of the edit.
 */
public final class RetainClaims implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child set) {
    if (set.kind() != Kind.STATEFUL_SET
        || !context.desired().owns(set)
        || context.desired().suspended()
        || set.meta().deleting()
        || set.meta().annotation(Keys.INTERIM).isPresent()) {
      return Optional.empty();
    }
    Manifest retaining = set.lastApplied().retainingClaimsAs(context.desired().wanted());
    if (retaining.equals(set.lastApplied())) {
      return Optional.empty();
    }
    Action.Write write =
        new Action.UpdateChild(
            set.updated(retaining, false), context.desired().drift(set).template());
    return Optional.<Outcome>of(
            new Act(
                write,
                context.applying(),
                EventReason.ClaimsProtected.saying(context.title() + " now retains its PVCs.")))
        .filter(any -> context.refusal(write).isEmpty());
  }
}
