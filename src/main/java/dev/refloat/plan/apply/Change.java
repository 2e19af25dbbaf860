package dev.refloat.plan.apply;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.admission.Hold;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.util.List;
import java.util.Optional;

/** Brings an existing child to what the resource asks: by an update, by a recreate, or not yet. */
public final class Change {
  private Change() {}

  /** Empty if the child is as asked (rule 9). */
  public static Optional<Decision> apply(PlanInput input, DesiredState desired, Child child) {
    if (desired.appliedTo(child) && !desired.unusable()) {
      return Optional.empty();
    }
    List<String> immutable = child.immutableChanges(desired.wanted());
    Decision decision =
        new Admission(input, desired.workload())
            .ofOptions()
            .or(() -> AllAtOnce.obstacle(input, desired, child))
            .orElseGet(
                () ->
                    immutable.isEmpty()
                        ? new Update(input, desired, child, desired.wanted()).next()
                        : new ImmutableChange(input, desired, child, immutable).next());
    return Optional.of(
        decision.stalls() || decision.standing().reason() == Reason.Paused
            ? Hold.of(input, desired, child, decision)
            : decision);
  }
}
