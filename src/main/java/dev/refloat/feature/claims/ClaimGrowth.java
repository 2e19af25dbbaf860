package dev.refloat.feature.claims;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Child;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
  public static Map<Meta, ClaimUpgrade> outstanding(RolloutContext context, Child set) {
    Map<Meta, ClaimUpgrade> patches = patches(context.snapshot().claimsOf(set), set, notedOn(set));
    patches.values().removeIf(patch -> patch.size().isEmpty());
    // A migration grows those that it does not replace.
    if (ClaimReplacement.of(context).isOn(context)) {
      patches.clear();
    }
    return patches;
  }

  static Notice event(RolloutContext context, Map<Meta, ClaimUpgrade> patches) {
    return EventReason.ClaimsUpgraded.saying(
        "Gave the PVCs "
            + patches.keySet().stream().map(Meta::name).toList()
            + " of "
            + context.title()
            + " their template's size and attributes class.");
  }
}
