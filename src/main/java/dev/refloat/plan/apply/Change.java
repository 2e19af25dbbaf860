package dev.refloat.plan.apply;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.admission.Hold;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.ForgottenFields;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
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
            .or(() -> forgottenFields(input, desired, child))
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

  /** Only the server can tell whether the template is a good one in another spelling. */
  private static Optional<Decision> forgottenFields(
      PlanInput input, DesiredState desired, Child child) {
    if (!ForgottenFields.hold(desired.workload())) {
      return Optional.empty();
    }
    Step.Trial trial =
        new Update(input, desired, child, desired.wanted().withImmutablesOf(child.lastApplied()))
            .trial();
    if (!input.answers().containsKey(trial)) {
      return Optional.of(Decision.ask(trial));
    }
    boolean good =
        desired.rolledBack().isEmpty()
            && input.answers().get(trial) instanceof Answer.Accepted accepted
            && accepted
                .child()
                .filter(stored -> desired.workload().status().tracking().isGood(stored.digests()))
                .isPresent();
    return good
        ? Optional.empty()
        : Optional.of(
            Decision.await(
                Reason.SpecRefused.saying(
                    "This upgrade of "
                        + input.title()
                        + " has neither spec.rollout nor spec.recovery any more, and its template"
                        + " has not proved itself. Nothing was changed. Give the post-renderer its"
                        + " --fields again. To drop them on purpose, upgrade with the last good"
                        + " template.")));
  }
}
