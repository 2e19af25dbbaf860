package dev.refloat.plan.storage;

import dev.refloat.api.Meta;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.observe.snapshot.TemplatedClaim;
import dev.refloat.plan.input.MovingClaims;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.MetadataChange;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps the labels and annotations of claims as their templates ask. */
public final class ClaimLabels {
  private ClaimLabels() {}

  static Optional<Decision> label(PlanInput input, Child child, Standing standing) {
    return Optional.of(labelling(input.snapshot(), child))
        .filter(labelling -> !labelling.changes().isEmpty())
        .map(
            labelling ->
                Decision.take(labelling, standing)
                    .announcing(
                        Notice.Action.ClaimsLabelled,
                        "Gave "
                            + labelling.changes().size()
                            + " claim(s) of "
                            + input.title()
                            + " their template's labels and annotations."));
  }

  public static Step.LabelClaims labelling(Snapshot snapshot, Child child) {
    Map<Meta, MetadataChange> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : snapshot.claimsOf(child)) {
      ClaimTemplate.named(child.lastApplied().claimTemplates(), claim.templateName())
          .filter(wanted -> !claim.meta().deleting())
          .flatMap(wanted -> wanted.changeOf(claim.meta(), claim.template(), child.selector()))
          .ifPresent(patch -> patches.put(claim.meta(), patch));
    }
    for (TemplatedClaim claim : MovingClaims.stayingUnmarked(snapshot, child)) {
      patches.merge(
          claim.meta(),
          MovingClaims.staysMark(claim.live(), claim.template().spec()),
          MetadataChange::and);
    }
    return new Step.LabelClaims(patches);
  }
}
