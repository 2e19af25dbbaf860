package dev.refloat.plan.apply;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.util.Locale;
import java.util.Optional;

/** What keeps any change from the child, whatever the change is. */
public final class OutOfReach {
  private OutOfReach() {}

  public static Optional<Decision> of(PlanInput input, DesiredState desired, Child child) {
    return terminating(input, child)
        .or(() -> notOurs(input, desired, child))
        .or(
            () ->
                desired.suspended() && !desired.appliedTo(child)
                    ? Optional.of(suspended(input))
                    : Optional.empty());
  }

  private static Optional<Decision> notOurs(PlanInput input, DesiredState desired, Child child) {
    if (desired.owns(child) || desired.mayAdopt(child)) {
      return Optional.empty();
    }
    if (child
        .meta()
        .controller()
        .filter(
            owner ->
                owner.kind().equals(child.kind().managedKind())
                    && owner.name().equals(child.meta().name()))
        .isPresent()) {
      return Optional.of(
          Decision.await(
              Reason.ChildTerminating.saying(
                  input.title()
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
                "is not managed by Refloat. Nothing was changed. If Helm, Argo CD or Flux applies"
                    + " it, use the command adopt, which also keeps them from deleting it."
                    + " Otherwise: kubectl -n "
                    + child.meta().namespace()
                    + " annotate "
                    + child.kind().nativeKind().toLowerCase(Locale.ROOT)
                    + " "
                    + child.meta().name()
                    + " "
                    + Keys.ADOPT
                    + "=true");
    return Optional.of(
        Decision.await(Reason.NameTaken.saying(input.title() + " exists already and " + whose)));
  }

  private static Optional<Decision> terminating(PlanInput input, Child child) {
    return child.meta().deleting()
        ? Optional.of(
            Decision.await(
                Reason.ChildTerminating.saying(
                    input.title()
                        + " is being deleted, and waits for its finalizers "
                        + child.meta().finalizers()
                        + ". It will be created again once it is gone.")))
        : Optional.empty();
  }

  public static Decision suspended(PlanInput input) {
    return Decision.await(
        Reason.Suspended.saying(
            input.title()
                + " is not as this resource asks, and Refloat is suspended. Remove the annotation "
                + Keys.SUSPEND
                + " from the resource and the child to go on."));
  }
}
