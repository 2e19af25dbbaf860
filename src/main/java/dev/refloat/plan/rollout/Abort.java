package dev.refloat.plan.rollout;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.Warning;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.GoodTemplate;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Fallback;
import java.util.Optional;

/**
 * The annotation {@code refloat.dev/aborted} does what the command abort does, for those who can
 * change only the resource: a commit, or an action in Argo CD. It names a revision, so it aborts
 * the rollout of no other template, and the rollback lasts as long as the annotation.
 */
public final class Abort {
  private Abort() {}

  public static Optional<Decision> next(PlanInput input, DesiredState desired, Child child) {
    String cause = "The rollout of " + input.title() + " was aborted.";
    return asked(input, desired, child)
        .flatMap(
            revision ->
                Rollback.wayBack(input, desired, child)
                    .filter(good -> GoodTemplate.misfit(child, desired.wanted(), good).isEmpty())
                    .map(
                        good ->
                            new Fallback(
                                good,
                                desired.wanted().template().digest(),
                                cause,
                                desired.workload().options().retry(),
                                revision)))
        .map(
            note ->
                Decision.take(
                    new Step.AnnotateChild(child.meta(), Keys.FALLBACK, Optional.of(note.note())),
                    Reason.RolledBack.saying(cause)));
  }

  /**
   * Notes a StatefulSet's rollback on the revision that was given up. A restore from backup may
   * bring the resource before the set, and then only the revisions can tell.
   */
  public static Optional<Decision> markRevision(PlanInput input, DesiredState desired, Child set) {
    return desired
        .rolledBack()
        .filter(
            any ->
                set.kind() == Kind.STATEFUL_SET && desired.appliedTo(set) && !desired.suspended())
        .stream()
        .flatMap(
            note ->
                input.snapshot().historyOf(set).stream()
                    .filter(
                        revision ->
                            note.isFor(revision.lastApplied(set.kind()))
                                && !revision.predatesRefloat()
                                && Fallback.notedOn(revision.meta())
                                    .filter(
                                        old ->
                                            old.cause() == null
                                                ? desired.workload().options().autoRollback()
                                                : old.equals(note))
                                    .isEmpty())
                    .map(
                        revision ->
                            new Step.AnnotateRecord(revision.meta(), Keys.FALLBACK, note.note())))
        .filter(step -> input.refusal(step).isEmpty())
        .findFirst()
        .map(step -> Decision.take(step, input.applying()));
  }

  /** Says why the annotation has no effect on the rollout that it names. */
  public static Optional<Warning> warning(PlanInput input, DesiredState desired, Child child) {
    return asked(input, desired, child)
        .flatMap(
            any ->
                Rollback.wayBack(input, desired, child)
                    .map(good -> GoodTemplate.misfit(child, desired.wanted(), good))
                    .orElse(
                        Optional.of(
                            "no other template is known to be good. Correct the resource.")))
        .map(
            why ->
                Warning.Cause.NotAborted.saying(
                    "The rollout of " + input.title() + " cannot be aborted: " + why));
  }

  /** The annotation's value, if it names the rollout that is under way. */
  private static Optional<String> asked(PlanInput input, DesiredState desired, Child child) {
    return desired
        .workload()
        .meta()
        .annotation(Keys.ABORTED)
        .filter(
            any ->
                desired.owns(child)
                    && !desired.suspended()
                    && desired.rolledBack().isEmpty()
                    && child.observed()
                    && input.snapshot().record().isEmpty())
        .filter(
            any ->
                child.lastApplied().template().equals(desired.wanted().template())
                    && !desired.workload().status().tracking().isGood(child.digests()))
        .filter(revision -> isRevisionOf(input.snapshot(), child, revision));
  }

  /**
   * A paused Deployment has no ReplicaSet for its template yet, and status gives a digest instead.
   */
  private static boolean isRevisionOf(Snapshot snapshot, Child child, String name) {
    return child.kind() == Kind.STATEFUL_SET
        ? name.equals(child.updateRevision())
        : name.equals(child.template().digest())
            || snapshot.historyOf(child).stream()
                .anyMatch(
                    set ->
                        set.meta().name().equals(name) && set.template().sameAs(child.template()));
  }
}
