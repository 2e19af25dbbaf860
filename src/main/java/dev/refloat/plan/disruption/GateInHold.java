package dev.refloat.plan.disruption;

import dev.refloat.api.Kind;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.ForgottenFields;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.util.Optional;

/**
 * The gate while a later edit is held: it closes and opens, and takes the pods that the controller
 * would have gone on taking. But no Ready pod goes for what that edit leaves behind. The hold stays
 * in status.
 */
public final class GateInHold {
  private GateInHold() {}

  public static Decision next(Gate gate, Decision held) {
    DesiredState desired = gate.desired();
    Child child = gate.child();
    // Stages that cannot be read might be the ones that hold.
    boolean unreadable =
        (desired.unusable()
                && (desired.workload().options().gated() || desired.workload().hasStages()))
            || ForgottenFields.hold(desired.workload());
    if (!held.waits() || unreadable || !desired.owns(child) || desired.drift(child).template()) {
      return held;
    }
    boolean leftBehind = desired.leftBehind(child);
    Decision decision =
        gate.next(
            candidate ->
                child.closed()
                    && candidate.cause().takenByController()
                    && !candidate.recovery()
                    && !(leftBehind && candidate.ready()),
            leftBehind);
    if (leftBehind && resumesDeployment(decision)) {
      return stopped(held);
    }
    Decision shown = leftBehind && isHalfWay(gate) ? stopped(held) : held;
    if (!decision.waits() && gate.input().refusal(decision.step()).isEmpty()) {
      return decision.saying(shown.standing());
    }
    return decision.recheck().equals(Optional.of(Decision.AT_ONCE))
        ? shown.recheckAfter(Decision.AT_ONCE)
        : shown;
  }

  private static boolean resumesDeployment(Decision decision) {
    return decision.step() instanceof Step.UpdateChild update
        && update.child().kind() == Kind.DEPLOYMENT
        && !update.child().closed();
  }

  private static boolean isHalfWay(Gate gate) {
    Child child = gate.child();
    return child.kind() == Kind.STATEFUL_SET
        && child.closed()
        && !SetRollout.of(gate.input(), gate.desired(), child).onOldRevision().isEmpty();
  }

  private static Decision stopped(Decision held) {
    Standing standing = held.standing();
    return held.saying(
        standing
            .reason()
            .saying(standing.message() + " The rollout of the edit before it waits too."));
  }
}
