package dev.refloat.core.apply;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.workload.Child;
import java.util.Locale;
import java.util.Optional;

/** What keeps any change from the child, whatever the change is. */
public final class OutOfReach implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    return terminating(context, child)
        .or(() -> notOurs(context, child))
        .or(
            () ->
                context.desired().suspended() && !context.desired().appliedTo(child)
                    ? Optional.of(suspended(context))
                    : Optional.empty());
  }

  private static Optional<Outcome> notOurs(RolloutContext context, Child child) {
    if (context.desired().owns(child) || context.desired().mayAdopt(child)) {
      return Optional.empty();
    }
    if (belongsToEarlierResource(child)) {
      return Optional.of(
          new Wait(
              Reason.ChildTerminating.saying(
                  context.title()
                      + " belongs to an earlier resource of this name and is about to be deleted"
                      + " with it. It will be created again once it is gone.")));
    }
    String whose =
        child
            .meta()
            .controller()
            .map(
                owner ->
                    "belongs to "
                        + owner.kind()
                        + " "
                        + owner.name()
                        + ". Nothing was changed. Give this resource another name.")
            .orElse(
                "is not managed by Refloat. Nothing was changed. To take it over: kubectl refloat adopt -n %s %s/%s"
                    .formatted(
                        child.meta().namespace(),
                        child.kind().nativeKind().toLowerCase(Locale.ROOT),
                        child.meta().name()));
    return Optional.of(
        new Wait(Reason.NameTaken.saying(context.title() + " exists already and " + whose)));
  }

  private static Optional<Outcome> terminating(RolloutContext context, Child child) {
    return child.meta().deleting()
        ? Optional.of(
            new Wait(
                Reason.ChildTerminating.saying(
                    context.title()
                        + " is being deleted, and waits for its finalizers "
                        + child.meta().finalizers()
                        + ". It will be created again once it is gone.")))
        : Optional.empty();
  }

  public static Outcome suspended(RolloutContext context) {
    return new Wait(
        Reason.Suspended.saying(
            context.title()
                + " is not as this resource asks, and Refloat is suspended by the annotation "
                + Keys.SUSPEND
                + ". "
                + context.toResume()));
  }

  /** Whether the child is somebody else's, so that status must not count its pods. */
  public static boolean nameIsTaken(DesiredState desired, Child child) {
    return !child.meta().deleting()
        && !desired.owns(child)
        && !desired.mayAdopt(child)
        && !belongsToEarlierResource(child);
  }

  private static boolean belongsToEarlierResource(Child child) {
    return child
        .meta()
        .controller()
        .filter(
            owner ->
                owner.kind().equals(child.kind().managedKind())
                    && owner.name().equals(child.meta().name()))
        .isPresent();
  }
}
