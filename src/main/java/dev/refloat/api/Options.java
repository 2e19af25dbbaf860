package dev.refloat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The fields that Refloat adds to the native spec, with their defaults filled in. */
public record Options(
    String priorityClassName,
    boolean checkPodAdmission,
    Optional<DeletionPolicy> deletionPolicy,
    RecoveryStrategy recoveryStrategy,
    Duration stuckAfter,
    Duration progressDeadline,
    boolean autoRollback,
    String retry,
    String releaseDigest,
    List<String> allowClaimRemoval,
    boolean gated,
    RolloutSpec rollout,
    StorageSpec storage,
    HelperPodsSpec helperPods,
    List<String> unknownFields,
    List<String> mistakes) {

  public static final int DEFAULT_STUCK_AFTER_SECONDS = 120;

  public static final int DEFAULT_DEADLINE_SECONDS = 600;
  public static final String RELEASE_DIGEST = "releaseDigest";

  /** What becomes of the child when its resource is deleted. Spelt as in the resource. */
  public enum DeletionPolicy {
    Delete,
    Orphan
  }

  /** What is done about a stuck pod. Spelt as in the resource. */
  public enum RecoveryStrategy {
    RecreateSet,
    ReplacePod,
    None
  }

  /** The top-level fields of a spec that do not pass to the child. */
  public static List<String> fields(Kind kind) {
    return kind == Kind.STATEFUL_SET
        ? List.of(
            "priorityClassName",
            "checkPodAdmission",
            "deletionPolicy",
            "recovery",
            "rollout",
            "helperPods",
            "allowClaimRemoval",
            "storage",
            "progressDeadlineSeconds",
            RELEASE_DIGEST)
        : List.of(
            "priorityClassName",
            "checkPodAdmission",
            "deletionPolicy",
            "recovery",
            "rollout",
            "helperPods",
            RELEASE_DIGEST);
  }

  public static Options of(Kind kind, JsonNode spec) {
    Set<String> known =
        kind == Kind.STATEFUL_SET
            ? Set.of("autoRollback", "retry", "strategy", "stuckAfterSeconds")
            : Set.of("autoRollback", "retry");
    JsonNode recovery = Json.copy(spec.path("recovery")).retain(known);
    RolloutSpecReader reader = new RolloutSpecReader(kind);
    RolloutSpec rollout = reader.read(spec.path("rollout"));
    if (spec.at("/updateStrategy/type").asText().equals("Recreate") && spec.has("rollout")) {
      reader.mistakes.add(
          "spec.rollout replaces pods one by one, which the strategy Recreate forbids");
    }
    HelperPodsSpec helperPods = HelperPodsSpec.of(spec.path("helperPods"));
    helperPods
        .mistake(Json.strings(spec.at("/selector/matchLabels")))
        .ifPresent(reader.mistakes::add);
    return new Options(
        spec.path("priorityClassName").asText(),
        spec.path("checkPodAdmission").asBoolean(true),
        Optional.ofNullable(spec.path("deletionPolicy").textValue()).map(DeletionPolicy::valueOf),
        RecoveryStrategy.valueOf(
            recovery.path("strategy").asText(RecoveryStrategy.RecreateSet.name())),
        Duration.ofSeconds(recovery.path("stuckAfterSeconds").asInt(DEFAULT_STUCK_AFTER_SECONDS)),
        Duration.ofSeconds(spec.path("progressDeadlineSeconds").asInt(DEFAULT_DEADLINE_SECONDS)),
        recovery.path("autoRollback").asBoolean(),
        recovery.path("retry").asText(),
        spec.path(RELEASE_DIGEST).asText(),
        Json.items(spec.path("allowClaimRemoval")).stream().map(JsonNode::asText).toList(),
        spec.has("rollout"),
        rollout,
        StorageSpec.of(kind == Kind.STATEFUL_SET ? spec.path("storage") : Json.object()),
        helperPods,
        Stream.of(
                unknown(spec, "recovery", known),
                reader.unknownFields.stream(),
                unknown(spec, "storage", Set.of("migration", "copyFrom", "copy")),
                unknown(spec, "storage.copy", Set.of("whileRunning", "keepOwners")),
                unknown(spec, "helperPods", Set.of("labels", "annotations")))
            .flatMap(fields -> fields)
            .toList(),
        List.copyOf(reader.mistakes));
  }

  /** Why these fields cannot be followed, if so. */
  public Optional<String> problem() {
    return Stream.concat(
            unknownFields.stream().map(field -> "unknown field \"" + field + "\""),
            mistakes.stream())
        .findFirst();
  }

  private static Stream<String> unknown(JsonNode spec, String parent, Set<String> known) {
    return Json.keys(spec.at("/" + parent.replace('.', '/'))).stream()
        .filter(field -> !known.contains(field))
        .map(field -> "spec." + parent + "." + field);
  }
}
