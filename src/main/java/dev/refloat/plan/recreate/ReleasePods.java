package dev.refloat.plan.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.plan.disruption.GatedWrites;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Closure;
import java.util.Optional;

/** A recreate once the new child is there. Edits and recovery go ahead while this only waits. */
record ReleasePods(PlanInput input, RecreateRecord record, Child child) {

  Optional<Decision> next() {
    if (child.meta().deleting()) {
      return Optional.empty();
    }
    Optional<String> interim = child.meta().annotation(Keys.INTERIM);
    if (interim.isPresent()) {
      return Optional.of(leaveInterim(interim.get()));
    }
    if (!child.observed()) {
      return Optional.empty();
    }
    Dependents guarded =
        Dependents.candidates(input.snapshot()).where(dependent -> dependent.ownedBy(record.uid()));
    Dependents takenOver =
        guarded.where(d -> d.controller().isPresent() && !d.controlledBy(record.plan().oldUid()));
    Optional<Decision> decision;
    if (!takenOver.isEmpty()) {
      decision = Optional.of(take(new Step.Release(record.meta(), takenOver)));
    } else {
      decision =
          guarded.where(dependent -> child.selector().matches(dependent.labels())).isEmpty()
              ? Optional.of(nudge().orElseGet(this::finish))
              : Optional.empty();
    }
    return decision.filter(chosen -> input.refusal(chosen.step()).isEmpty());
  }

  private Decision leaveInterim(String which) {
    if (!child.observed()) {
      return RecreateDecisions.pause(input, record);
    }
    Child target = which.equals(CreateReplacement.OLD) ? record.old() : record.replacement();
    Child past = child.pastInterim(target.opened());
    Step step =
        new Step.UpdateChild(
            input
                .snapshot()
                .workload()
                .map(
                    workload ->
                        GatedWrites.ofUpdate(
                            input, DesiredState.of(workload, input.snapshot()), child, past))
                .orElseGet(() -> record.old().closed() ? past.closedWith(Closure.ON_DELETE) : past),
            false);
    // If that is refused, the set stays on the revision in force and the change is held like any
    // other.
    return take(
        input.refusal(step).isEmpty()
            ? step
            : new Step.UpdateChild(child.withoutAnnotation(Keys.INTERIM), false));
  }

  /**
   * A controller does not hear of the end of a pod that it never owned, and may back off for
   * minutes.
   */
  private Optional<Decision> nudge() {
    boolean due =
        child.kind() == Kind.STATEFUL_SET
            && child
                .meta()
                .annotation(Keys.RESOURCE_UID)
                .equals(Optional.of(record.plan().resourceUid()))
            && !Ordinals.of(input, child).complete()
            && !child.meta().annotation(Keys.NUDGED).equals(Optional.of(record.uid()));
    Step nudge = new Step.AnnotateChild(child.meta(), Keys.NUDGED, Optional.of(record.uid()));
    return due && input.refusal(nudge).isEmpty() ? Optional.of(take(nudge)) : Optional.empty();
  }

  private Decision finish() {
    return take(new Step.DropRecord(record.meta()))
        .announcing(Notice.Action.RecreateFinished, input.title() + " owns its pods again.");
  }

  private Decision take(Step step) {
    return RecreateDecisions.take(input, record, step);
  }
}
