package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/** A claim that is being deleted, or that the pod owns, lives only as long as the pod. */
public final class ClaimSurvives implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    Pod pod = candidate.pod();
    List<String> templated = rollout.templatedClaimsOf(pod);
    boolean meantToGo = !candidate.cause().comesBack() && rollout.set().deletesScaledClaims();
    return rollout.claimsOf(pod).stream()
        .filter(
            claim ->
                templated.contains(claim.meta().name())
                    ? !meantToGo
                        && (claim.meta().deleting() || claim.meta().ownedBy(pod.meta().uid()))
                    : claim.meta().deleting())
        .findFirst()
        .map(claim -> Objection.lasting(Reason.PodStuck, words(claim, candidate.pod())));
  }

  private static String words(Claim claim, Pod pod) {
    return "PVC "
        + claim.meta().name()
        + (claim.meta().deleting() ? " is Terminating, and" : "")
        + " would go with pod "
        + pod.name()
        + ", so the pod is left alone. "
        + claim.howToSave();
  }

  @Override
  public boolean preventsLoss() {
    return true;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.SAFE_CLAIMS);
  }
}
