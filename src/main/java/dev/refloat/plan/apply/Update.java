package dev.refloat.plan.apply;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.disruption.GatedWrites;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.Manifest;
import dev.refloat.render.UpdateStrategy;
import java.util.List;
import java.util.Optional;

/**
 * Updates a child in place to a manifest that changes no immutable field. Adoption is such an
 * update.
 */
public record Update(PlanInput input, DesiredState desired, Child child, Manifest manifest) {

  public Decision next() {
    Admission admission = new Admission(input, desired.workload());
    boolean newPods =
        desired.rewritesTemplate(child)
            || !manifest.template().equals(child.lastApplied().template())
            || reachesMorePods();
    List<ClaimTemplate> claims = manifest.claimTemplates();
    return admission
        .ofChild(trial())
        .or(
            () ->
                newPods ? admission.ofPodOf(child, admission.admitted(trial())) : Optional.empty())
        .or(
            () ->
                claims.equals(child.lastApplied().claimTemplates())
                    ? Optional.empty()
                    : admission.ofClaims(updated(), claims))
        .orElseGet(this::write);
  }

  public Step.Trial trial() {
    return new Step.TryUpdate(updated());
  }

  /** Lowering the partition, say, brings a template to pods long after it was checked. */
  private boolean reachesMorePods() {
    UpdateStrategy before = child.lastApplied().strategy();
    UpdateStrategy after = manifest.strategy();
    return after.replacesPods()
        && (!before.replacesPods() || after.partition() < before.partition())
        && input.snapshot().podsOf(child).stream()
            .anyMatch(pod -> !pod.revision().equals(child.updateRevision()));
  }

  private Child updated() {
    Child merged = merged(input, desired, child, manifest);
    return GatedWrites.ofUpdate(
        input,
        desired,
        child,
        manifest.equals(desired.wanted()) ? merged.withoutAnnotation(Keys.REFUSED) : merged);
  }

  private Decision write() {
    Child updated = updated();
    boolean gateDecides =
        child.kind() == Kind.STATEFUL_SET
            && (child.replicas() > 0 || child.count("replicas") > 0)
            && GatedWrites.startsRollout(child, updated);
    Decision update =
        Decision.take(
            new Step.UpdateChild(
                updated, false, gateDecides ? Freshness.BY_NAME : Freshness.CACHED_NO_EVENTS),
            input.applying());
    if (!desired.owns(child)) {
      return update.announcing(Notice.Action.Adopted, "Adopted " + input.title() + ".");
    }
    return desired.drift(child).any() && manifest.equals(child.lastApplied())
        ? update.announcing(
            Notice.Action.EditReverted,
            "Put back fields of " + input.title() + " that this resource sets.")
        : update.announcing(Notice.Action.Updated, "Updated " + input.title() + ".");
  }

  /**
   * The live child with the mutable fields of the manifest, and the owner that the policy asks for.
   */
  static Child merged(PlanInput input, DesiredState desired, Child child, Manifest manifest) {
    Child updated =
        Rollback.noting(
            input,
            child
                .updated(manifest, desired.rewritesTemplate(child))
                .ownedBy(desired.owner())
                .annotated(desired.ownerlessMarks()),
            desired,
            child,
            manifest);
    return desired.owns(child)
        ? updated
        : updated
            .withoutLabel(Keys.ADOPT)
            .withoutAnnotation(Keys.ADOPT)
            .annotated(Keys.ADOPTED, "true");
  }
}
