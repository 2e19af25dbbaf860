package dev.refloat.plan.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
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
import dev.refloat.render.Selector;
import java.util.List;
import java.util.Optional;

/** A recreate once the new child is there. Edits and recovery go ahead while this only waits. */
record ReleasePods(PlanInput input, RecreateRecord record, Child child) {

  Optional<Decision> next() {
    if (child.meta().deleting()) {
      return Optional.empty();
    }
    if (desired()
        .filter(desired -> !desired.suspended() && !desired.owns(child) && !desired.mayAdopt(child))
        .isPresent()) {
      return Optional.of(
          Decision.await(
              Reason.NameTaken.saying(
                  "Somebody else created "
                      + input.title()
                      + " while it was being recreated, and it is given none of the running pods."
                      + " Delete it with --cascade=orphan, or give it the annotation "
                      + Keys.ADOPT
                      + "=true.")));
    }
    HandOver handOver = new HandOver(input, record, child);
    Optional<String> interim = child.meta().annotation(Keys.INTERIM);
    // An interim set would scale away the pods that it leaves out.
    if (interim.isPresent() && child.kind() == Kind.STATEFUL_SET) {
      return handOver
          .ofStrayRevisions()
          .or(
              () ->
                  Optional.of(
                      child.observed()
                          ? leaveInterim(interim.get())
                          : RecreateDecisions.pause(input, record)));
    }
    return handOver
        .next()
        .map(giving -> afterEdit().orElse(giving))
        .or(
            () ->
                interim.map(
                    any ->
                        handOver.counted()
                            ? endHiddenPods().orElseGet(this::resumeDeployment)
                            : RecreateDecisions.pause(input, record)))
        .or(
            () ->
                handOver.counted() && !awaitsPod()
                    ? Optional.of(nudge().orElseGet(this::finish))
                        .filter(chosen -> input.refusal(chosen.step()).isEmpty())
                    : Optional.empty());
  }

  private Optional<Decision> afterEdit() {
    return EditInGap.of(input, record, child)
        .flatMap(edit -> edit.madeHarmless(child))
        .map(harmless -> take(new Step.UpdateChild(harmless, false)));
  }

  private boolean awaitsPod() {
    return !Dependents.candidates(input.snapshot())
        .where(
            dependent ->
                dependent.ownedBy(record.uid()) && child.selector().matches(dependent.labels()))
        .isEmpty();
  }

  /**
   * Recreate starts no pod while an old one runs, but the controller looks only for those that its
   * selector matches. So it has no replicas until the others are gone.
   */
  private Optional<Decision> endHiddenPods() {
    List<Pod> hidden =
        input.snapshot().podsOf(child).stream()
            .filter(pod -> child.recreatesPods() && !child.selector().matches(pod.meta().labels()))
            .toList();
    if (scaledAway()) {
      return hidden.stream()
          .findFirst()
          .map(
              pod ->
                  RecreateDecisions.awaiting(
                      input,
                      record,
                      "the old pods to end, such as " + pod.name() + " on node " + pod.node()));
    }
    // After a revert they are to stay.
    Optional<Selector> wanted = desired().map(state -> state.wanted().selector());
    if (hidden.stream()
        .allMatch(
            pod -> wanted.filter(selector -> selector.matches(pod.meta().labels())).isPresent())) {
      return Optional.empty();
    }
    Child running = gated(child);
    return Optional.of(
        running.paused()
            ? RecreateDecisions.awaiting(
                input, record, "its pause to end, or its stages to be removed")
            : take(
                new Step.UpdateChild(
                    running.withReplicas(0).annotated(Keys.INTERIM, Staging.SCALED_AWAY), false)));
  }

  private boolean scaledAway() {
    return child.meta().annotation(Keys.INTERIM).equals(Optional.of(Staging.SCALED_AWAY));
  }

  private Decision resumeDeployment() {
    Child resumed = child.withoutAnnotation(Keys.INTERIM);
    boolean leftBehind =
        EditInGap.of(input, record, child)
            .filter(edit -> edit.desired().leftBehind(child))
            .isPresent();
    if (scaledAway()) {
      // No pod of a withdrawn template starts: the write that brings the edit, or holds it, has the
      // count.
      resumed =
          leftBehind && desired().filter(state -> state.wanted().replicas().isPresent()).isPresent()
              ? resumed.updated(child.lastApplied().withReplicas(0), false)
              : resumed.withReplicas(
                  child.lastApplied().replicas().orElse(record.old().replicas()));
    }
    // After an edit, the write that brings that also ends the pause.
    return take(new Step.UpdateChild(leftBehind ? resumed : gated(resumed), false));
  }

  private Child gated(Child coming) {
    return desired()
        .map(desired -> GatedWrites.ofUpdate(input, desired, child, coming))
        .orElseGet(() -> GatedWrites.like(record.old(), coming));
  }

  private Decision leaveInterim(String which) {
    Optional<EditInGap> edit = EditInGap.of(input, record, child);
    // After an edit it goes back to what the pods had, and the edit follows like any other.
    boolean asBefore = edit.isPresent() || !which.equals(Staging.REPLACEMENT);
    Child target =
        asBefore && child.selector().matches(record.old().template().labels())
            ? record.old()
            : record.replacement();
    Child past = child.pastInterim(target.opened());
    Child gated =
        desired()
            .map(desired -> GatedWrites.ofUpdate(input, desired, child, past))
            .orElseGet(() -> record.old().closed() ? past.closedWith(Closure.ON_DELETE) : past);
    Step step =
        new Step.UpdateChild(edit.map(found -> found.following(gated, child)).orElse(gated), false);
    // If that is refused, a set that has room for all pods stays on the revision in force, and the
    // change is held like any other.
    boolean stays = input.refusal(step).isPresent() && child.replicas() >= record.old().replicas();
    Optional<Step> cure =
        edit.filter(any -> input.refusal(step).isPresent())
            .flatMap(EditInGap::asAsked)
            .map(
                asked ->
                    new Step.UpdateChild(
                        child.pastInterim(asked).closedWith(Closure.ON_DELETE), false));
    return take(
        stays
            ? new Step.UpdateChild(child.withoutAnnotation(Keys.INTERIM), false)
            : cure.orElse(step));
  }

  private Optional<DesiredState> desired() {
    return input.snapshot().workload().map(workload -> DesiredState.of(workload, input.snapshot()));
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
