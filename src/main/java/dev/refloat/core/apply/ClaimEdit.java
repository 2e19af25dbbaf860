package dev.refloat.core.apply;

import dev.refloat.api.Meta;
import dev.refloat.core.Feature;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.workload.Child;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimUpgrade;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The feature that looks after the PVCs when the claim templates of a StatefulSet change. */
public interface ClaimEdit extends Feature {
  static ClaimEdit of(RolloutContext context) {
    return context.features().one(ClaimEdit.class).orElseThrow();
  }

  /** What one edit needs before the StatefulSet is recreated, in the order in which it is asked. */
  interface Needs {
    /** The new StatefulSet, with a note of what its pods and PVCs have yet to catch up with. */
    Child replacement();

    Optional<Obstacle> lackOfConsent();

    Optional<Obstacle> obstacle(Admission admission);

    /** The writes to PVCs that come before the recreate. */
    Optional<Outcome> upgrade();
  }

  Needs needs(RolloutContext context, Child live, Child coming);

  /** For a preview: how these PVCs would be changed in place. */
  Map<Meta, ClaimUpgrade> upgrades(List<TemplatedClaim> claims, Child coming);
}
