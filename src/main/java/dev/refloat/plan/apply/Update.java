package dev.refloat.plan.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.Rollback;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Children;
import dev.refloat.render.Manifest;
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
    JsonNode claims = manifest.claimTemplates();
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

  private JsonNode updated() {
    JsonNode merged = merged(desired, child, manifest);
    return manifest.equals(desired.wanted())
        ? Children.withoutAnnotation(merged, Keys.REFUSED)
        : merged;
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
  static ObjectNode merged(DesiredState desired, Child child, Manifest manifest) {
    ObjectNode updated =
        Children.ownedBy(
            Children.updated(child.object(), manifest, desired.rewritesTemplate(child)),
            desired.owner());
    updated = Rollback.noting(updated, desired, child, manifest);
    if (desired.owns(child)) {
      return updated;
    }
    updated.withObject("/metadata/labels").remove(Keys.ADOPT);
    return Children.annotated(
        Children.withoutAnnotation(updated, Keys.ADOPT), Keys.ADOPTED, "true");
  }
}
