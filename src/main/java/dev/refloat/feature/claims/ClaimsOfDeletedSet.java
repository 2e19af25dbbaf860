package dev.refloat.feature.claims;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.DeletedSet;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps an edit of the claim templates held when somebody deletes the StatefulSet. */
record ClaimsOfDeletedSet(RolloutContext context, DeletedSet set) {
  /** Why the set is not created again. */
  static Optional<StatusMessage> hold(RolloutContext context) {
    return DeletedSet.of(context.snapshot())
        .map(set -> new ClaimsOfDeletedSet(context, set))
        .flatMap(claims -> claims.lackOfConsent().or(claims::lackOfVolumes));
  }

  private Optional<StatusMessage> lackOfConsent() {
    List<String> unconsented =
        set.removedTemplates().stream()
            .filter(template -> !context.options().allowClaimRemoval().contains(template))
            .filter(template -> leftBehind(template).findAny().isPresent())
            .toList();
    return unconsented.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ClaimHold.leavesBehind(
                context,
                "was deleted, and a new one would",
                unconsented.stream().flatMap(this::leftBehind).toList(),
                unconsented));
  }

  private Stream<String> leftBehind(String template) {
    return set.claimsOf(template)
        .filter(this::exists)
        .filter(claim -> !ClaimReplacement.of(context).keepsDataOf(context, claim));
  }

  private Optional<StatusMessage> lackOfVolumes() {
    return context.snapshot().facts().supply().stream()
        .flatMap(
            supply ->
                set.addedTemplates().stream()
                    .flatMap(added -> supply.lack(added, newClaimsOf(added)).stream()))
        .findFirst()
        .map(
            words ->
                ClaimHold.status(
                    context,
                    Reason.ClaimRefused,
                    "was deleted, and a new one would get another PVC template, but " + words,
                    "Correct the class, or revert."));
  }

  private long newClaimsOf(ClaimTemplate template) {
    return set.claimsOf(template.name()).filter(claim -> !exists(claim)).count();
  }

  private boolean exists(String name) {
    return context.snapshot().claims().stream()
        .anyMatch(claim -> claim.meta().name().equals(name) && !claim.meta().deleting());
  }
}
