package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Judges the template on which a pod returns, with none of the planner's code.
 *
 * <ul>
 *   <li>No pod returns on an older template than it had, but below the user's own partition.
 *   <li>A pod that is lost while a rule holds the rollout returns as it was, if the updated pods
 *       are the highest.
 * </ul>
 */
public final class ReturningPods {
  private static final Set<String> HOLDS =
      Set.of("NotPaused", "NewPodsWork", "TrialPassed", "StepOpen", "ChecksPass");

  /**
   * A pod that has ended.
   *
   * @param wanted each revision that the set has had since the pod began, as after a rollback
   * @param heldUnder the resource's generation, if the pod must return as it was
   */
  private record Ended(String revision, Set<String> wanted, Optional<JsonNode> heldUnder) {}

  /** How many pods were lost in a hold, and have returned. */
  public int returnedInHold;

  /** Under OnDelete only the operator can keep a lost pod old, and only once it sees the need. */
  BooleanSupplier operatorHasHeardAll = () -> true;

  /** The UIDs of the pods that were there through a whole pass on watches that had caught up. */
  final Set<String> seenByOperator = new HashSet<>();

  private final Store store;
  private final Map<String, Ended> ended = new HashMap<>();
  private final Map<String, Set<String>> wantedInItsLife = new HashMap<>();

  ReturningPods(Store store) {
    this.store = store;
  }

  void ends(JsonNode pod, JsonNode set, boolean lost) {
    // Under OnDelete nothing tells the operator of a pod that came and went between two passes.
    boolean unseen = lost && Fields.onDelete(set) && !seenByOperator.contains(Fields.uid(pod));
    // The gate had let this old pod go, and had yet to evict it.
    boolean letGo =
        Fields.hasFinalizer(pod, "canary") && !Fields.revision(pod).equals(Fields.revisionOf(set));
    if (Fields.surplus(pod, set) || unseen) {
      ended.remove(Fields.name(pod));
    } else {
      Set<String> wanted = new HashSet<>(wantedInItsLife.getOrDefault(Fields.uid(pod), Set.of()));
      wanted.add(Fields.revisionOf(set));
      ended.put(
          Fields.name(pod),
          new Ended(
              Fields.revision(pod),
              wanted,
              store
                  .get(Store.RESOURCE, "db")
                  .filter(resource -> lost && !letGo && isHeld(resource, set))
                  .map(resource -> resource.path("metadata").path("generation"))));
    }
  }

  void returns(JsonNode pod, JsonNode set) {
    Ended before = ended.remove(Fields.name(pod));
    if (before == null || !Fields.annotated(set, "gate") || store.templateEditedByHand) {
      return;
    }
    String what = "the revision on which " + Fields.name(pod) + " returns";
    if (Fields.index(pod, set) >= Fields.partition(Fields.asked(set))
        && !Fields.annotated(set, "interim")) {
      assertThat(Fields.revision(pod))
          .as(what)
          .isIn(
              Stream.concat(
                      before.wanted().stream(),
                      Stream.of(before.revision(), Fields.revisionOf(set)))
                  .toList());
    }
    Optional<JsonNode> generation =
        store
            .get(Store.RESOURCE, "db")
            // A rollback or a promotion ends the hold, as an edit does.
            .filter(resource -> !isRolledBack(resource) && !Fields.annotated(set, "promoted"))
            .map(resource -> resource.at("/metadata/generation"));
    if (before.heldUnder().isPresent() && before.heldUnder().equals(generation)) {
      returnedInHold++;
      assertThat(Fields.revision(pod)).as("%s, lost in a hold", what).isEqualTo(before.revision());
    }
  }

  /** An edit of a ConfigMap shows as the reason in place of the rollback. */
  private static boolean isRolledBack(JsonNode resource) {
    return resource.at("/status/conditions/0/reason").asText().equals("RolledBack")
        || resource.at("/status/tracking/fallback").asText().contains("\"cause\":\"");
  }

  private boolean isHeld(JsonNode resource, JsonNode set) {
    JsonNode status = resource.path("status");
    String current = set.at("/status/currentRevision").asText();
    List<String> revisions =
        store.pods().stream()
            .filter(
                pod ->
                    !Fields.deleting(pod)
                        && (Fields.healthy(pod)
                            || Fields.revision(pod).equals(Fields.revisionOf(set))))
            .map(Fields::revision)
            .toList();
    long old = revisions.stream().takeWhile(current::equals).count();
    boolean updatedAreHighest =
        revisions.size() == Fields.replicas(set)
            && store.pods().size() == revisions.size()
            && revisions.stream().skip(old).allMatch(Fields.revisionOf(set)::equals);
    return updatedAreHighest
        && (!Fields.onDelete(set) || operatorHasHeardAll.getAsBoolean())
        && Fields.annotated(set, "gate")
        && !Fields.annotated(set, "replacing")
        && !Fields.annotated(set, "promoted")
        && !Fields.annotated(resource, "suspend")
        && status.path("observedGeneration").asLong()
            == resource.at("/metadata/generation").asLong()
        && set.at("/status/updateRevision").equals(status.path("updateRevision"))
        && status.path("updatedReplicas").asLong() == revisions.size() - old
        && HOLDS.contains(status.at("/rollout/blockedBy/rule").asText());
  }

  /** For a pod that the user has let go by hand. */
  public void excuse(String pod) {
    ended.remove(pod);
  }

  /** Call it whenever the controller looks at the set. */
  void see(JsonNode set) {
    store
        .pods()
        .forEach(
            pod ->
                wantedInItsLife
                    .computeIfAbsent(Fields.uid(pod), any -> new HashSet<>())
                    .add(Fields.revisionOf(set)));
    // A rollback may also come while the pod is away.
    if (!Fields.annotated(set, "interim")) {
      ended.values().forEach(pod -> pod.wanted().add(Fields.revisionOf(set)));
    }
    // A pod that a scale-down has overtaken does not return. ReleaseJudge judges the one that is
    // added later.
    ended
        .keySet()
        .retainAll(
            IntStream.range(0, Fields.replicas(set))
                .mapToObj(index -> Fields.podAt(index, set))
                .toList());
  }
}
