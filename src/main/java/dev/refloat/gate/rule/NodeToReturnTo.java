package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Claim;
import dev.refloat.workload.render.PodTemplate;
import java.util.List;
import java.util.Optional;

/** A pod whose volumes tie it to nodes that cannot take it would stay Pending. */
public final class NodeToReturnTo implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready() || !candidate.cause().comesBack()) {
      return Optional.empty();
    }
    PodTemplate template = rollout.set().template();
    List<String> templated = rollout.templatedClaimsOf(candidate.pod());
    List<Claim> mountedAgain =
        rollout.claimsOf(candidate.pod()).stream()
            .filter(
                claim ->
                    templated.contains(claim.meta().name())
                        || template.claimNames().contains(claim.meta().name()))
            .toList();
    return rollout
        .context()
        .snapshot()
        .topology()
        .noNodeFor(mountedAgain, template)
        .map(
            why ->
                Objection.lasting(
                        Reason.NoNodeToReturnTo,
                        "Pod "
                            + candidate.pod().name()
                            + " could not return, since "
                            + why
                            + ". Make such a node usable, or revert.")
                    .unlessPromoted());
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.NODE_TO_RETURN_TO);
  }
}
