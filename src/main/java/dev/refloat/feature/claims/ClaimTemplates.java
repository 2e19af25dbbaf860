package dev.refloat.feature.claims;

import dev.refloat.api.Meta;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.workload.Child;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimUpgrade;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes PVCs follow an edit of their claim templates. */
public final class ClaimTemplates implements ClaimEdit, ChildNotes {
  @Override
  public Needs needs(RolloutContext context, Child live, Child coming) {
    return new ClaimChange(context, live, coming);
  }

  @Override
  public Map<Meta, ClaimUpgrade> upgrades(List<TemplatedClaim> claims, Child coming) {
    return ClaimGrowth.patches(claims, coming, ClaimGrowth.notedOn(coming));
  }

  @Override
  public Optional<StatusMessage> beforeCreation(RolloutContext context) {
    return ClaimsOfDeletedSet.hold(context);
  }

  /** The PVCs of a new StatefulSet may have outlived one that asked for less. */
  @Override
  public Child onCreation(RolloutContext context, Child created) {
    return ClaimGrowth.noteOn(created, ClaimGrowth.aboveTheirClaims(context.snapshot(), created));
  }
}
