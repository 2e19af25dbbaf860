package dev.refloat.core.apply;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Notice;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.UpdateStrategy;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Updates a child in place to a manifest that changes no immutable field. Adoption is such an
 * update.
 */
public record Update(RolloutContext context, Child child, Manifest manifest) {

  /** The function decides what is done if the server would refuse the update. */
  public Outcome next(Function<StatusMessage, Outcome> whileHeld) {
    Admission admission = new Admission(context);
    boolean newPods =
        context.desired().rewritesTemplate(child)
            || !manifest.template().equals(child.lastApplied().template())
            || reachesMorePods();
    List<ClaimTemplate> claims = manifest.claimTemplates();
    return admission
        .ofChild(dryRun())
        .or(
            () ->
                newPods ? admission.ofPodOf(child, admission.admitted(dryRun())) : Optional.empty())
        .or(
            () ->
                claims.equals(child.lastApplied().claimTemplates())
                    ? Optional.empty()
                    : admission.ofClaims(updated(), claims))
        .map(obstacle -> obstacle.outcome(whileHeld))
        .orElseGet(this::write);
  }

  public Action.DryRun dryRun() {
    return Writes.tryUpdate(updated());
  }

  /** Lowering the partition, say, brings a template to pods long after it was checked. */
  private boolean reachesMorePods() {
    UpdateStrategy before = child.lastApplied().strategy();
    UpdateStrategy after = manifest.strategy();
    return child instanceof StatefulSet set
        && after.replacesPods()
        && (!before.replacesPods() || after.partition() < before.partition())
        && context.snapshot().podsOf(child).stream().anyMatch(pod -> !set.hasUpdateRevision(pod));
  }

  private Child updated() {
    Child merged = merged(context, child, manifest);
    return RolloutDriver.of(context)
        .guardUpdate(
            context,
            child,
            manifest.equals(context.desired().wanted())
                ? merged.withoutAnnotation(Keys.REFUSED)
                : merged);
  }

  private Outcome write() {
    return new Act(new Action.UpdateChild(updated(), false), context.applying(), event());
  }

  private Notice event() {
    if (!context.desired().owns(child)) {
      return EventReason.Adopted.saying("Adopted " + context.title() + ".");
    }
    return context.desired().drift(child).any() && manifest.equals(child.lastApplied())
        ? EventReason.EditReverted.saying(
            "Put back fields of " + context.title() + " that this resource sets.")
        : EventReason.Updated.saying("Updated " + context.title() + ".");
  }

  /**
   * The live child with the mutable fields of the manifest, and the owner that the policy asks for.
   */
  public static Child merged(RolloutContext context, Child child, Manifest manifest) {
    Child updated =
        ChildNotes.noted(
            context,
            child,
            manifest,
            child
                .updated(manifest, context.desired().rewritesTemplate(child))
                .ownedBy(context.desired().owner())
                .annotated(context.desired().ownerlessMarks()));
    return context.desired().owns(child)
        ? updated
        : updated
            .withoutLabel(Keys.ADOPT)
            .withoutAnnotation(Keys.ADOPT)
            .annotated(Keys.ADOPTED, "true");
  }
}
