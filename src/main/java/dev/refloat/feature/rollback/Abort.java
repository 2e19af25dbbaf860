package dev.refloat.feature.rollback;

import dev.refloat.api.Keys;
import dev.refloat.api.Warning;
import dev.refloat.core.Act;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The annotation {@code refloat.dev/aborted} does what the command abort does, for those who can
 * change only the resource: a commit, or an action in Argo CD. It names a revision, so it aborts
 * the rollout of no other template, and the rollback lasts as long as the annotation.
 */
public final class Abort implements ChildPhase, Reports {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    return abort(context, child).or(() -> markRevision(context, child));
  }

  private static Optional<Outcome> abort(RolloutContext context, Child child) {
    Manifest wanted = context.desired().wanted();
    return asked(context, child)
        .flatMap(
            revision ->
                wayBack(context, child)
                    .filter(good -> GoodTemplate.misfit(child, wanted, good).isEmpty())
                    .map(good -> Fallback.ofAbort(good, wanted, context.workload(), revision)))
        .map(
            note ->
                new Act(
                    Writes.annotate(child, Keys.FALLBACK, Optional.of(note.note())),
                    RolledBackStatus.of(context, note)));
  }

  private static Optional<PodTemplate> wayBack(RolloutContext context, Child child) {
    return context.workload().status().tracking().isGood(child.digests())
        ? Optional.of(child.lastApplied().template())
        : Rollback.wayBack(context, child);
  }

  /**
   * Notes a StatefulSet's rollback on the revision that was given up. A restore from backup may
   * bring the resource before the set, and then only the revisions can tell.
   */
  private static Optional<Outcome> markRevision(RolloutContext context, Child set) {
    return context
        .desired()
        .rolledBack()
        .filter(
            any ->
                set instanceof StatefulSet
                    && context.desired().appliedTo(set)
                    && !context.desired().suspended())
        .stream()
        .flatMap(
            note ->
                context.snapshot().historyOf(set).stream()
                    .filter(
                        revision ->
                            note.isFor(revision.lastApplied(set.kind()))
                                && !revision.predatesRefloat()
                                && Fallback.notedOn(revision.meta())
                                    .filter(
                                        old ->
                                            old.cause() == null
                                                ? context.options().autoRollback()
                                                : old.equals(note))
                                    .isEmpty())
                    .map(
                        revision ->
                            Writes.annotateRevision(revision.meta(), Keys.FALLBACK, note.note())))
        .filter(write -> context.refusal(write).isEmpty())
        .findFirst()
        .map(write -> new Act(write, context.applying()));
  }

  /** Says why the annotation has no effect on the rollout that it names. */
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    return asked(context, child)
        .flatMap(
            any ->
                wayBack(context, child)
                    .map(good -> GoodTemplate.misfit(child, context.desired().wanted(), good))
                    .orElse(
                        Optional.of(
                            "no other template is known to be good. Correct the resource.")))
        .map(
            why ->
                Warning.Cause.NotAborted.saying(
                    "The rollout of " + context.title() + " cannot be aborted: " + why))
        .stream();
  }

  /** The annotation's value, if it names the rollout that is under way. */
  private static Optional<String> asked(RolloutContext context, Child child) {
    return context
        .workload()
        .meta()
        .annotation(Keys.ABORTED)
        .filter(
            any ->
                context.desired().owns(child)
                    && !context.desired().suspended()
                    && context.desired().rolledBack().isEmpty()
                    && child.observed()
                    && context.snapshot().record().isEmpty())
        .filter(
            any ->
                child.lastApplied().template().equals(context.desired().wanted().template())
                    && (!context.workload().status().tracking().isGood(child.digests())
                        || GoodTemplate.hasOtherChange(context, child)))
        .filter(revision -> isRevisionOf(context.snapshot(), child, revision));
  }

  /**
   * Whether the name is that of the revision being rolled out. The template's digest counts too,
   * since status shows that while a paused Deployment has no ReplicaSet for its template.
   */
  private static boolean isRevisionOf(Snapshot snapshot, Child child, String name) {
    return child instanceof StatefulSet live
        ? name.equals(live.updateRevision())
        : name.equals(child.template().digest())
            || snapshot.historyOf(child).stream()
                .anyMatch(
                    set ->
                        set.meta().name().equals(name) && set.template().sameAs(child.template()));
  }
}
