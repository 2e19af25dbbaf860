package dev.refloat.feature.claims;

import dev.refloat.api.Meta;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.MetadataChange;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the labels and annotations of claims as their templates ask. */
public final class ClaimLabels {
  private ClaimLabels() {}

  static Map<Meta, MetadataChange> outstanding(RolloutContext context, Child child) {
    Map<Meta, MetadataChange> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : context.snapshot().claimsOf(child)) {
      ClaimTemplate.named(child.lastApplied().claimTemplates(), claim.templateName())
          .filter(wanted -> !claim.meta().deleting())
          .flatMap(wanted -> wanted.changeOf(claim.meta(), claim.template(), child.selector()))
          .ifPresent(patch -> patches.put(claim.meta(), patch));
    }
    ClaimReplacement.of(context)
        .marks(context, child)
        .forEach((claim, mark) -> patches.merge(claim, mark, MetadataChange::and));
    return patches;
  }
}
