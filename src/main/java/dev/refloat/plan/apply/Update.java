package dev.refloat.plan.apply;

import dev.refloat.api.Keys;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.Manifest;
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
            || !manifest.template().equals(child.lastApplied().template());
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

  private Child updated() {
    Child merged = merged(desired, child, manifest);
    return manifest.equals(desired.wanted()) ? merged.withoutAnnotation(Keys.REFUSED) : merged;
  }

  private Decision write() {
    Decision update = Decision.take(new Step.UpdateChild(updated(), false), input.applying());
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
  static Child merged(DesiredState desired, Child child, Manifest manifest) {
    Child updated =
        Rollback.noting(
            child.updated(manifest, desired.rewritesTemplate(child)).ownedBy(desired.owner()),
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
