package dev.refloat.feature.claims;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import dev.refloat.workload.render.Replacing;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the cluster has the classes, volumes and quota for new claim templates. */
record StorageNeeds(
    RolloutContext context, ClaimReplacement replacing, Child set, Child coming, Replacing change) {
  /** Each pod would go for a claim that is never bound, and not return. */
  Optional<Obstacle> lackOfVolumes() {
    return context.snapshot().facts().supply().stream()
        .flatMap(
            supply ->
                added().flatMap(template -> supply.lack(template, newClaimsOf(template)).stream()))
        .findFirst()
        .flatMap(
            words ->
                ClaimHold.of(
                    context,
                    Reason.ClaimRefused,
                    "gets a new PVC template, but " + words,
                    "Correct the class, or create it."));
  }

  /** The next scale-up would leave a PVC that is never bound. A move checks its classes itself. */
  Optional<Obstacle> lackOfClass() {
    return context.snapshot().facts().supply().stream()
        .filter(any -> !replacing.isOn(context))
        .flatMap(
            supply ->
                coming.claimTemplates().stream()
                    .filter(template -> getsNewClass(template, supply.classOf(template)))
                    .flatMap(template -> supply.lack(template, 1).stream()))
        .findFirst()
        .flatMap(
            words ->
                ClaimHold.of(
                    context,
                    Reason.ClaimRefused,
                    "gets another class for its future PVCs, but " + words,
                    "Correct the class, or create it."));
  }

  Optional<Obstacle> exceedsQuota(Map<Meta, ClaimUpgrade> patches) {
    ClaimQuota quota = new ClaimQuota();
    Snapshot snapshot = context.snapshot();
    snapshot.claims().stream()
        .filter(claim -> patches.containsKey(claim.meta()))
        .forEach(
            claim -> quota.addGrowth(claim, patches.getOrDefault(claim.meta(), ClaimUpgrade.NONE)));
    added()
        .forEach(
            template ->
                quota.addClaims(
                    template.spec(),
                    snapshot
                        .facts()
                        .supply()
                        .map(supply -> supply.classOf(template))
                        .orElse(template.storageClass().orElse("")),
                    newClaimsOf(template)));
    return quota
        .shortfall(snapshot.facts().quotas())
        .flatMap(
            words ->
                ClaimHold.of(
                    context, Reason.ClaimRefused, "needs " + words, "Raise the quota, or revert."));
  }

  /** A template may always be made to match the PVCs that it has. */
  private boolean getsNewClass(ClaimTemplate template, String storageClass) {
    return ClaimTemplate.named(set.claimTemplates(), template.name())
            .filter(old -> !old.storageClass().equals(template.storageClass()))
            .isPresent()
        && context.snapshot().claimsOf(set).stream()
            .filter(claim -> claim.templateName().equals(template.name()) && claim.live().bound())
            .noneMatch(claim -> claim.live().spec().storageClassName().equals(storageClass));
  }

  private Stream<ClaimTemplate> added() {
    return coming.claimTemplates().stream()
        .filter(template -> change.added().contains(template.name()));
  }

  private long newClaimsOf(ClaimTemplate template) {
    return context.snapshot().podsOf(set).stream()
        .filter(pod -> !context.snapshot().hasClaim(template.claimOf(pod.name())))
        .count();
  }
}
