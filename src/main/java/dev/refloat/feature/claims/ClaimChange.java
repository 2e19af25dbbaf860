package dev.refloat.feature.claims;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Replacing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a change of claim templates needs before its recreate: consent, healthy pods, storage that
 * can grow.
 */
final class ClaimChange implements ClaimEdit.Needs {
  private final RolloutContext context;
  private final ClaimReplacement replacing;
  private final Child set;
  private final Child coming;
  private final Replacing change;
  private final Replacing unfinished;
  private final ClaimPatches patches;

  ClaimChange(RolloutContext context, Child set, Child coming) {
    this.context = context;
    this.replacing = ClaimReplacement.of(context);
    this.set = set;
    this.coming = replacing.noteEdit(context, set, coming);
    this.change = set.changesTo(coming);
    this.unfinished = Replacing.notedOn(set.meta());
    this.patches = new ClaimPatches(context, replacing, set, this.coming, change);
  }

  /** The replacement, with a note of what its pods and claims have yet to catch up with. */
  @Override
  public Child replacement() {
    return ClaimGrowth.noteOn(
        unfinished
            .then(change)
            .note()
            .map(note -> coming.annotated(Keys.REPLACING, note))
            .orElse(coming),
        patches.growing());
  }

  /**
   * Pods would return without their data. Undoing an addition that never finished needs no consent.
   */
  @Override
  public Optional<Obstacle> lackOfConsent() {
    List<String> unconsented =
        Stream.concat(
                change.beyondUndoing(unfinished).removed().stream(),
                change.removed().stream().filter(this::hasFilledClaims))
            .distinct()
            .filter(name -> !context.options().allowClaimRemoval().contains(name))
            .toList();
    List<String> leftBehind =
        Stream.concat(
                context.snapshot().claimsOf(set).stream()
                    .filter(claim -> unconsented.contains(claim.templateName()))
                    .map(claim -> claim.meta().name()),
                context.snapshot().podsOf(set).stream()
                    .flatMap(
                        pod ->
                            unconsented.stream()
                                .map(name -> name + "-" + pod.name())
                                .filter(pod.claims()::contains)))
            .distinct()
            .filter(claim -> !replacing.keepsDataOf(context, claim))
            .sorted()
            .toList();
    return leftBehind.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Obstacle.Hold(ClaimHold.leavesBehind(context, "would", leftBehind, unconsented)));
  }

  /** Their pods may have written since, so the sources are behind. */
  private boolean hasFilledClaims(String template) {
    return context.snapshot().claimsOf(set).stream()
        .anyMatch(
            claim -> claim.templateName().equals(template) && replacing.wasFilled(claim.meta()));
  }

  @Override
  public Optional<Obstacle> obstacle(Admission admission) {
    List<ClaimTemplate> templates = context.desired().wanted().claimTemplates();
    StorageNeeds storage = new StorageNeeds(context, replacing, set, coming, change);
    return ClaimHold.when(
            context,
            change.changesClaims()
                && coming instanceof StatefulSet next
                && next.strategy().partition() > 0
                && coming.replicas() > 0,
            Reason.ImmutableChange,
            "cannot get other PVC templates while its partition keeps pods on the old ones",
            "Set the partition to 0, or revert.")
        .or(storage::lackOfVolumes)
        .or(storage::lackOfClass)
        .or(
            () ->
                change.added().isEmpty()
                    ? Optional.empty()
                    : new PodsCanBeReplaced(context, set, coming, change, unfinished)
                        .obstacle(admission))
        .or(
            () ->
                templates.equals(set.lastApplied().claimTemplates())
                    ? Optional.empty()
                    : admission.ofClaims(coming, templates))
        .or(() -> patches.refusal(admission))
        .or(
            () ->
                replacing.obstacle(
                    context,
                    replacing.toReplace(context, coming.withUid(set.uid())).stream()
                        .filter(claim -> !patches.all().containsKey(claim.meta()))
                        .toList()))
        .or(() -> storage.exceedsQuota(patches.all()));
  }

  /**
   * Before the recreate, so that no crash can leave a larger template over claims that never grow.
   */
  @Override
  public Optional<Outcome> upgrade() {
    return patches.next();
  }
}
