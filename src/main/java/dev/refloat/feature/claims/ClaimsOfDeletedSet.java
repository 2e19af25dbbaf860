package dev.refloat.feature.claims;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Claim;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;

/**
 * Keeps an edit of the claim templates held when somebody deletes the StatefulSet. There is no set
 * to compare the edit with, so this goes by the PVCs that the pods have.
 *
 * @param claims the bound PVCs that are named after a pod of the set
 */
record ClaimsOfDeletedSet(RolloutContext context, List<PodsClaim> claims) {
  record PodsClaim(String template, String pod) {
    String name() {
      return template + "-" + pod;
    }
  }

  /** Why the set is not created again. Empty for a resource that never had one. */
  static Optional<StatusMessage> hold(RolloutContext context) {
    if (context.workload().status().tracking().baseline() == null) {
      return Optional.empty();
    }
    ClaimsOfDeletedSet left =
        new ClaimsOfDeletedSet(
            context,
            context.snapshot().claims().stream()
                .filter(claim -> claim.bound() && !claim.meta().deleting())
                .flatMap(claim -> ofPod(context, claim).stream())
                .toList());
    return left.lackOfConsent().or(left::lackOfVolumes);
  }

  private static Optional<PodsClaim> ofPod(RolloutContext context, Claim claim) {
    String name = claim.meta().name();
    int dash = name.lastIndexOf("-" + context.snapshot().name() + "-");
    String pod = name.substring(dash + 1);
    return dash > 0
            && context.snapshot().ordinal(pod).isPresent()
            && !context.desired().wanted().template().claimNames().contains(name)
        ? Optional.of(new PodsClaim(name.substring(0, dash), pod))
        : Optional.empty();
  }

  /**
   * A PVC that an earlier edit has left behind holds nothing. One counts if a pod still mounts it,
   * or if a new template would take its place.
   */
  private Optional<StatusMessage> lackOfConsent() {
    List<String> wanted = ClaimTemplate.names(context.desired().wanted().claimTemplates());
    List<PodsClaim> leftBehind =
        claims.stream()
            .filter(claim -> !wanted.contains(claim.template()))
            .filter(claim -> !context.options().allowClaimRemoval().contains(claim.template()))
            .filter(claim -> isMounted(claim) || !added().isEmpty())
            .filter(claim -> !ClaimReplacement.of(context).keepsDataOf(context, claim.name()))
            .toList();
    return leftBehind.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ClaimHold.leavesBehind(
                context,
                "was deleted, and a new one would",
                leftBehind.stream().map(PodsClaim::name).toList(),
                leftBehind.stream().map(PodsClaim::template).distinct().toList()));
  }

  private Optional<StatusMessage> lackOfVolumes() {
    long pods = claims.stream().map(PodsClaim::pod).distinct().count();
    return context.snapshot().facts().supply().stream()
        .flatMap(supply -> added().stream().flatMap(added -> supply.lack(added, pods).stream()))
        .findFirst()
        .map(
            words ->
                ClaimHold.status(
                    context,
                    Reason.ClaimRefused,
                    "was deleted, and a new one would get another PVC template, but " + words,
                    "Correct the class, or revert."));
  }

  /** The templates of which no pod has a PVC. */
  private List<ClaimTemplate> added() {
    return context.desired().wanted().claimTemplates().stream()
        .filter(
            template -> claims.stream().noneMatch(had -> had.template().equals(template.name())))
        .toList();
  }

  private boolean isMounted(PodsClaim claim) {
    return context.snapshot().pods().stream().anyMatch(pod -> pod.claims().contains(claim.name()));
  }
}
