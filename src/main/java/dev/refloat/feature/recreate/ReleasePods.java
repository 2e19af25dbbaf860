package dev.refloat.feature.recreate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Selector;
import java.util.List;
import java.util.Optional;

/** A recreate once the new child is there. Edits and recovery go ahead while this only waits. */
record ReleasePods(RolloutContext context, RecreateRecord record, Child child) {

  Optional<Outcome> next() {
    if (child.meta().deleting()) {
      return Optional.empty();
    }
    if (context
        .ifResource()
        .filter(desired -> !desired.suspended() && !desired.owns(child) && !desired.mayAdopt(child))
        .isPresent()) {
      return Optional.of(
          new Wait(
              Reason.NameTaken.saying(
                  "Somebody else created "
                      + context.title()
                      + " while it was being recreated, and it is given none of the running pods."
                      + " Delete it with --cascade=orphan, or give it the annotation "
                      + Keys.ADOPT
                      + "=true.")));
    }
    TransferOwnership transfer = new TransferOwnership(context, record, child);
    Optional<String> interim = child.meta().annotation(Keys.INTERIM);
    // An interim set would scale away the pods that it leaves out.
    if (interim.isPresent() && child instanceof StatefulSet) {
      return transfer
          .ofStrayRevisions()
          .or(
              () ->
                  Optional.of(
                      child.observed()
                          ? leaveInterim(interim.get())
                          : RecreateOutcomes.pause(context, record)));
    }
    return transfer
        .next()
        .map(giving -> afterEdit().orElse(giving))
        .or(
            () ->
                interim.map(
                    any ->
                        transfer.counted()
                            ? endHiddenPods().orElseGet(this::resumeDeployment)
                            : RecreateOutcomes.pause(context, record)))
        .or(
            () ->
                transfer.counted() && !awaitsPod()
                    ? Optional.of(nudge().orElseGet(this::finish))
                        .filter(chosen -> context.refusal(chosen).isEmpty())
                    : Optional.empty());
  }

  private Optional<Outcome> afterEdit() {
    return EditInGap.of(context, record, child)
        .flatMap(edit -> edit.madeHarmless(child))
        .map(harmless -> take(new Action.UpdateChild(harmless, false)));
  }

  private boolean awaitsPod() {
    return !Dependents.candidates(context.snapshot())
        .where(
            dependent ->
                dependent.ownedBy(record.uid()) && child.selector().matches(dependent.labels()))
        .isEmpty();
  }

  /**
   * A Deployment with the strategy Recreate must start no pod while an old one runs, but its
   * controller sees only the pods that its new selector matches. So it is scaled to zero until the
   * other old pods are gone.
   */
  private Optional<Outcome> endHiddenPods() {
    List<Pod> hidden =
        context.snapshot().podsOf(child).stream()
            .filter(
                pod ->
                    child instanceof Deployment deployment
                        && deployment.recreatesPods()
                        && !child.selector().matches(pod.meta().labels()))
            .toList();
    if (scaledAway()) {
      return hidden.stream()
          .findFirst()
          .map(
              pod ->
                  RecreateOutcomes.awaiting(
                      context,
                      record,
                      "the old pods to end, such as " + pod.name() + " on node " + pod.node()));
    }
    // After a revert they are to stay.
    Optional<Selector> wanted = context.ifResource().map(state -> state.wanted().selector());
    if (hidden.stream()
        .allMatch(
            pod -> wanted.filter(selector -> selector.matches(pod.meta().labels())).isPresent())) {
      return Optional.empty();
    }
    Deployment running = (Deployment) gated(child);
    return Optional.of(
        running.paused()
            ? RecreateOutcomes.awaiting(
                context, record, "its pause to end, or its stages to be removed")
            : take(
                new Action.UpdateChild(
                    running.withReplicas(0).annotated(Keys.INTERIM, InterimChild.SCALED_AWAY),
                    false)));
  }

  private boolean scaledAway() {
    return child.meta().annotation(Keys.INTERIM).equals(Optional.of(InterimChild.SCALED_AWAY));
  }

  private Outcome resumeDeployment() {
    Child resumed = child.withoutAnnotation(Keys.INTERIM);
    boolean leftBehind =
        EditInGap.of(context, record, child)
            .filter(edit -> context.desired().leftBehind(child))
            .isPresent();
    if (scaledAway()) {
      // No pod of a withdrawn template starts: the write that brings the edit, or holds it, has the
      // count.
      resumed =
          leftBehind
                  && context
                      .ifResource()
                      .filter(state -> state.wanted().replicas().isPresent())
                      .isPresent()
              ? resumed.updated(child.lastApplied().withReplicas(0), false)
              : resumed.withReplicas(
                  child.lastApplied().replicas().orElse(record.old().replicas()));
    }
    // After an edit, the write that brings that also ends the pause.
    return take(new Action.UpdateChild(leftBehind ? resumed : gated(resumed), false));
  }

  private Child gated(Child coming) {
    return context
        .ifResource()
        .map(desired -> RolloutDriver.of(context).guardUpdate(context, child, coming))
        .orElseGet(() -> InterimChild.closedLike(record.old(), coming));
  }

  private Outcome leaveInterim(String which) {
    Optional<EditInGap> edit = EditInGap.of(context, record, child);
    // After an edit it goes back to what the pods had, and the edit follows like any other.
    boolean asBefore = edit.isPresent() || !which.equals(InterimChild.REPLACEMENT);
    Child target =
        asBefore && child.selector().matches(record.old().template().labels())
            ? record.old()
            : record.replacement();
    Child past = child.pastInterim(target.opened());
    Child gated =
        context
            .ifResource()
            .map(desired -> RolloutDriver.of(context).guardUpdate(context, child, past))
            .orElseGet(() -> record.old().closed() ? past.closedWith(Closure.ON_DELETE) : past);
    Action.Write write =
        new Action.UpdateChild(
            edit.map(found -> found.following(gated, child)).orElse(gated), false);
    // If that is refused, a set that has room for all pods stays on the revision in force, and the
    // change is held like any other.
    boolean stays =
        context.refusal(write).isPresent() && child.replicas() >= record.old().replicas();
    Optional<Action.Write> cure =
        edit.filter(any -> context.refusal(write).isPresent())
            .flatMap(EditInGap::asAsked)
            .map(
                asked ->
                    new Action.UpdateChild(
                        child.pastInterim(asked).closedWith(Closure.ON_DELETE), false));
    return take(
        stays
            ? new Action.UpdateChild(child.withoutAnnotation(Keys.INTERIM), false)
            : cure.orElse(write));
  }

  /**
   * Annotates the set to wake its controller. A controller does not hear of the end of a pod that
   * it never owned, and may back off for minutes.
   */
  private Optional<Outcome> nudge() {
    boolean due =
        child instanceof StatefulSet set
            && child
                .meta()
                .annotation(Keys.RESOURCE_UID)
                .equals(Optional.of(record.plan().resourceUid()))
            && !Ordinals.of(context, set).complete()
            && !child.meta().annotation(Keys.NUDGED).equals(Optional.of(record.uid()));
    Action.Write nudge = Writes.annotate(child, Keys.NUDGED, Optional.of(record.uid()));
    return due && context.refusal(nudge).isEmpty() ? Optional.of(take(nudge)) : Optional.empty();
  }

  private Outcome finish() {
    return take(
        RecreateWrites.dropRecord(record.meta()),
        EventReason.RecreateFinished.saying(context.title() + " owns its pods again."));
  }

  private Outcome take(Action.Write write, Notice... events) {
    return RecreateOutcomes.take(context, record, write, events);
  }
}
