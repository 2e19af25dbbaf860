package dev.refloat.feature.rollback;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.status.Deadline;
import dev.refloat.core.status.TemplateProof;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;

/** Notes the last good template on the child, in the write that brings a new one. */
public final class FallbackNotes implements ChildNotes {
  /** The updated child, with the note that the template of the manifest needs. */
  @Override
  public Child onUpdate(RolloutContext context, Child before, Manifest manifest, Child updated) {
    Optional<Fallback> note = Fallback.notedOn(before.meta());
    Manifest last = before.lastApplied();
    if (before.meta().annotation(Keys.APPLIED).isEmpty()) {
      return noted(
          updated,
          manifest,
          GoodTemplate.atAdoption(context.snapshot(), before)
              .filter(good -> !good.sameAs(updated.template().withoutRestart())));
    }
    boolean sameAttempt =
        manifest.template().equals(last.template())
            && note.filter(tried -> tried.cause() != null).isEmpty();
    if (context.desired().rolledBack().isPresent() || sameAttempt) {
      return updated;
    }
    StageTracking stages = context.desired().workload().status().tracking().stages();
    boolean availableNow =
        before.countsAllAvailable()
            && (stages == null || !stages.staged())
            && !context.desired().rewritesTemplate(before);
    Tracking tracking = new TemplateProof(new Deadline(context, before)).advanced();
    Optional<PodTemplate> good =
        (availableNow && !GoodTemplate.hasCrashed(last.template(), tracking))
                || tracking.isGood(before.digests())
            ? Optional.of(last.template())
            : GoodTemplate.of(before, context.snapshot().historyOf(before), tracking);
    // The revision that an adopted child came with does not say what was asked for.
    boolean needed =
        context.desired().workload().options().autoRollback()
            || before.meta().flagged(Keys.ADOPTED);
    return noted(updated, manifest, good.filter(template -> needed));
  }

  private static Child noted(Child updated, Manifest manifest, Optional<PodTemplate> good) {
    return updated.annotated(
        Keys.FALLBACK,
        good.filter(template -> !template.equals(manifest.template()))
            .map(
                template ->
                    new Fallback(template, manifest.template().digest(), null, null, null).note()));
  }

  @Override
  public Optional<StatusMessage> beforeCreation(RolloutContext context) {
    return Optional.of(
            Reason.Applying.saying(
                "Waiting up to 30 s for the revisions of the pods that "
                    + context.title()
                    + " is to take over."))
        .filter(any -> RestoredRollback.mayYetShow(context, context.workload()));
  }

  @Override
  public Optional<Fallback> rollbackOfMissingChild(
      Snapshot snapshot, Workload workload, Manifest rendered) {
    return Fallback.rememberedBy(workload.status().tracking())
        .filter(note -> note.isInForce(workload, rendered))
        .or(() -> RestoredRollback.of(snapshot, workload, rendered));
  }
}
