package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.admission.Hold;
import dev.refloat.plan.apply.Change;
import dev.refloat.plan.apply.Creation;
import dev.refloat.plan.apply.OutOfReach;
import dev.refloat.plan.apply.Ownership;
import dev.refloat.plan.apply.RetainClaims;
import dev.refloat.plan.apply.ScaleForAutoscaler;
import dev.refloat.plan.disruption.GateInHold;
import dev.refloat.plan.disruption.LackingClaims;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.recreate.Recreate;
import dev.refloat.plan.rollout.Abort;
import dev.refloat.plan.rollout.CurrentStages;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.storage.migration.Migration;
import dev.refloat.plan.storage.migration.NamespaceDeletion;
import java.util.List;
import java.util.Optional;

/** Chooses the one next step. The same input always gives the same decision (rule 8). */
public final class Planner {
  private Planner() {}

  public static Decision next(PlanInput input) {
    Snapshot snapshot = input.snapshot();
    Optional<DesiredState> desired =
        snapshot.workload().map(workload -> DesiredState.of(workload, snapshot));
    Decision decision =
        desired
            .flatMap(wanted -> Ownership.release(input, wanted))
            .or(() -> NamespaceDeletion.endMove(input))
            .or(() -> Recreate.resume(input, desired))
            .or(() -> desired.flatMap(wanted -> RetainClaims.ahead(input, wanted)))
            .or(() -> desired.flatMap(wanted -> ScaleForAutoscaler.write(input, wanted)))
            .or(
                () ->
                    Migration.around(
                        input, desired, () -> desired.map(wanted -> converge(input, wanted))))
            .orElseGet(() -> Decision.await(Reason.Recreating.saying("The resource is gone.")));
    Decision shown = Rollback.showing(desired, unlessRefused(input, desired, decision));
    return RequeueDelay.of(input, shown.explained())
        .after(CurrentStages.of(input).map(Stages::news).orElse(List.of()));
  }

  private static Decision converge(PlanInput input, DesiredState desired) {
    Optional<Child> found = input.snapshot().child();
    if (found.isEmpty()) {
      return desired.suspended() ? OutOfReach.suspended(input) : Creation.create(input, desired);
    }
    Child child = found.get();
    return OutOfReach.of(input, desired, child)
        .or(() -> Abort.next(input, desired, child))
        .or(() -> Abort.markRevision(input, desired, child))
        .or(
            () ->
                desired.owns(child) && !desired.suspended()
                    ? lostPod(input, desired, child)
                    : Optional.empty())
        .or(
            () ->
                Change.apply(input, desired, child)
                    .map(
                        change ->
                            change.stalls()
                                ? GateInHold.next(Upkeep.gate(input, desired, child), change)
                                : change))
        .orElseGet(() -> Upkeep.next(input, desired, child));
  }

  /** If it cannot be created, an edit may be the cure, and so must not wait for it. */
  private static Optional<Decision> lostPod(PlanInput input, DesiredState desired, Child child) {
    return new LackingClaims(input, child)
        .returnLostPod()
        .filter(decision -> !decision.stalls() || desired.appliedTo(child));
  }

  static Decision unlessRefused(
      PlanInput input, Optional<DesiredState> desired, Decision decision) {
    return input
        .refusal(decision.step())
        .map(
            refusal ->
                Decision.await(
                    Reason.WriteRefused.saying(
                        "A write for "
                            + input.title()
                            + " was refused: "
                            + refusal.words()
                            + ". Allow it; Refloat keeps trying.")))
        .map(
            held ->
                desired
                    .flatMap(
                        wanted ->
                            input
                                .snapshot()
                                .child()
                                // An interim set would give its new pods the old template.
                                .filter(child -> child.meta().annotation(Keys.INTERIM).isEmpty())
                                .map(child -> Hold.ofNewCountOnly(input, wanted, child, held)))
                    .orElse(held))
        .orElse(decision);
  }
}
