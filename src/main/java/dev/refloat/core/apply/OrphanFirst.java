package dev.refloat.core.apply;

import dev.refloat.api.EventReason;
import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.workload.Child;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Whoever sets Orphan is about to delete the resource, so that comes before all else and cannot be
 * held.
 */
public final class OrphanFirst implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    DesiredState desired = context.desired();
    if (desired.owner().isPresent()
        || desired.ownershipHolds(child.meta())
        || desired.suspended()
        || child.meta().deleting()) {
      return Optional.empty();
    }
    return Optional.of(disown(context, child));
  }

  private static Outcome disown(RolloutContext context, Child child) {
    Map<String, String> marks = new TreeMap<>(context.desired().wanted().ownershipMarks());
    marks.putAll(context.desired().ownerlessMarks());
    Action.Write write = Writes.disown(child, marks);
    return context
        .refusal(write)
        .<Outcome>map(
            refusal ->
                new Wait(
                    Reason.WriteRefused.saying(
                        context.title()
                            + " is still owned by this resource and would be deleted with it: "
                            + refusal.words()
                            + ". Allow that write; Refloat keeps trying.")))
        .orElseGet(
            () ->
                new Act(
                    write,
                    context.applying(),
                    EventReason.Updated.saying(
                        context.title() + " will now outlive this resource.")));
  }
}
