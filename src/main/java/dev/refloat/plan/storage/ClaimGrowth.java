package dev.refloat.plan.storage;

import dev.refloat.api.Keys;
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
import dev.refloat.render.ClaimUpgrade;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Grows claims, and changes their attributes class. That cannot be undone, so it is done only for
 * templates that a resource raised; the child keeps their names, for claims that are bound later.
 */
public final class ClaimGrowth {
  private ClaimGrowth() {}

  public static List<String> notedOn(Child set) {
    return set.meta()
        .annotation(Keys.GROWN)
        .map(names -> List.of(names.split(",", -1)))
        .orElse(List.of());
  }

  static Child noteOn(Child set, List<String> templates) {
    return templates.isEmpty()
        ? set.withoutAnnotation(Keys.GROWN)
        : set.annotated(Keys.GROWN, String.join(",", templates));
  }

  /** For a new set, whose claims may have outlived one that asked for less. */
  public static Child noteOnNew(Snapshot snapshot, Child set) {
    return noteOn(set, aboveTheirClaims(snapshot, set));
  }

  static List<String> aboveTheirClaims(Snapshot snapshot, Child set) {
    return snapshot.claimsOf(set).stream()
        .filter(claim -> claim.live().spec().upgradeTo(claim.template().spec()).size().isPresent())
        .map(TemplatedClaim::templateName)
        .distinct()
        .toList();
  }

  /** The server changes a claim only while it is bound. */
  public static Map<Meta, ClaimUpgrade> patches(
      List<TemplatedClaim> claims, Child set, List<String> templates) {
    Map<Meta, ClaimUpgrade> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : claims) {
      ClaimTemplate.named(set.claimTemplates(), claim.templateName())
          .filter(
              template ->
                  templates.contains(claim.templateName())
                      && claim.live().bound()
                      && !claim.meta().deleting())
          .map(template -> claim.live().spec().upgradeTo(template.spec()))
          .filter(patch -> !patch.equals(ClaimUpgrade.NONE))
          .ifPresent(patch -> patches.put(claim.meta(), patch));
    }
    return patches;
  }

  /**
   * Only for size: a server may keep an attributes class in the set and drop it from each claim.
   */
  public static Map<Meta, ClaimUpgrade> outstanding(Snapshot snapshot, Child set) {
    Map<Meta, ClaimUpgrade> patches = patches(snapshot.claimsOf(set), set, notedOn(set));
    patches.values().removeIf(patch -> patch.size().isEmpty());
    // A migration grows those that it does not replace.
    if (MovingClaims.copies(snapshot)) {
      patches.clear();
    }
    return patches;
  }

  static Optional<Decision> patch(
      PlanInput input, Map<Meta, ClaimUpgrade> patches, Standing standing) {
    return patches.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Decision.take(new Step.UpgradeClaims(patches), standing)
                .announcing(
                    Notice.Action.ClaimsUpgraded,
                    "Gave the claims "
                        + patches.keySet().stream().map(Meta::name).toList()
                        + " of "
                        + input.title()
                        + " their template's size and attributes class."));
  }
}
