package dev.refloat.core;

import dev.refloat.api.Meta;
import dev.refloat.api.StatusMessage;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.MetadataChange;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A feature that gives PVCs new volumes. The rest of Refloat asks it which PVCs it takes care of.
 * The defaults are the answers if there is no such feature.
 */
public interface ClaimReplacement extends Feature {
  ClaimReplacement NONE = new ClaimReplacement() {};

  static ClaimReplacement of(RolloutContext context) {
    return context.features().one(ClaimReplacement.class).orElse(NONE);
  }

  /**
   * A new PVC that is to get the data of another.
   *
   * @param capacity of the source; empty if that does not exist
   */
  record Fill(String claim, String source, Optional<String> capacity) {}

  /**
   * Whether the resource asks for PVCs to be replaced if they cannot follow their template in
   * place.
   */
  default boolean isOn(RolloutContext context) {
    return false;
  }

  /** The PVCs that are to be replaced, by the templates of that StatefulSet. */
  default List<TemplatedClaim> toReplace(RolloutContext context, Child set) {
    return List.of();
  }

  /** The names of the pods that must go for that now. */
  default Set<String> podsToRestart(RolloutContext context, StatefulSet set) {
    return Set.of();
  }

  /** Whether the PVC differs from the template in a way that no growth can cure. */
  default boolean differs(Claim claim, ClaimTemplate template, Child set) {
    return false;
  }

  default BigDecimal sizeOfReplacement(Claim claim, ClaimTemplate template, Child set) {
    return template.spec().bytes();
  }

  /** What keeps these PVCs from being replaced. It is asked before their template is changed. */
  default Optional<Obstacle> obstacle(RolloutContext context, List<TemplatedClaim> claims) {
    return Optional.empty();
  }

  /** The coming StatefulSet, with a note of what the edit means for the PVCs of the live one. */
  default Child noteEdit(RolloutContext context, Child live, Child coming) {
    return coming;
  }

  /** The key of that note, once all PVCs have followed. */
  default Optional<String> finishedNote(RolloutContext context, Child set) {
    return Optional.empty();
  }

  /** The annotations that PVCs need so that they are not replaced by mistake. */
  default Map<Meta, MetadataChange> marks(RolloutContext context, Child set) {
    return Map.of();
  }

  default boolean stopsDeadline(RolloutContext context, Child set) {
    return false;
  }

  default List<Fill> fills(RolloutContext context) {
    return List.of();
  }

  /** Why the fills that the resource asks for cannot be made. */
  default Optional<StatusMessage> badFills(RolloutContext context) {
    return Optional.empty();
  }

  /** Whether the data of that PVC is copied, or is going to be, into one that stays. */
  default boolean keepsDataOf(RolloutContext context, String claim) {
    return false;
  }

  default boolean awaitsData(Meta claim) {
    return false;
  }

  default boolean wasFilled(Meta claim) {
    return false;
  }
}
