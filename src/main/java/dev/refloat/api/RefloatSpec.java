package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.SpecField.StatefulSetOnly;
import dev.refloat.api.SpecField.Supplied;
import dev.refloat.json.Json;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The fields that Refloat adds to the native spec, with their defaults filled in. The descriptions,
 * limits and rules here and in the records below are those of the CRDs.
 */
public record RefloatSpec(
    @JsonPropertyDescription(
            "The pods' PriorityClass. Unless it is empty, it wins over the template's.")
        String priorityClassName,
    @JsonPropertyDescription(
            "Whether to ask by dry run if the pods would be admitted. True by default; set false"
                + " where only Kubernetes' controllers may create pods.")
        @Default("true")
        boolean checkPodAdmission,
    @JsonPropertyDescription(
            "With Delete, the workload is deleted with this resource. With Orphan, it stays. The"
                + " default is Orphan for a workload that was adopted, and else Delete.")
        Optional<DeletionPolicy> deletionPolicy,
    @JsonPropertyDescription("What is done about a rollout that fails.") RecoverySpec recovery,
    @JsonPropertyDescription(
            "The stages that a release must pass. With this field, even an empty one, Refloat"
                + " replaces a StatefulSet's pods itself instead of Kubernetes.")
        RolloutSpec rollout,
    @JsonPropertyDescription(
            "Labels and annotations for trial, check and copy pods, which get none of the"
                + " template's.")
        HelperPodsSpec helperPods,
    @JsonPropertyDescription(
            "The PVC templates that may be removed or renamed. Their PVCs are left behind, never"
                + " deleted.")
        @StatefulSetOnly
        List<String> allowClaimRemoval,
    @JsonPropertyDescription("What happens to the data in the PVCs.") @StatefulSetOnly
        StorageSpec storage,
    @JsonPropertyDescription(
            "How long a change may make no progress before this resource is Stalled. 600 by"
                + " default.")
        @Default("600")
        @Min(1)
        int progressDeadlineSeconds,
    @JsonPropertyDescription(
            "Set by the Helm post-renderer, so that each change of the release is a new"
                + " generation.")
        String releaseDigest,
    @Supplied JsonNode source,
    @Supplied List<String> unknownFields,
    @Supplied List<String> wrongValues) {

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

  /** No spec makes it throw: {@link #problem} says what could not be read. */
  public static RefloatSpec of(Kind kind, JsonNode spec) {
    return SpecReader.read(kind, spec);
  }

  /** The top-level fields of a spec that do not pass to the child. */
  public static List<String> fields(Kind kind) {
    return SpecField.of(RefloatSpec.class).stream()
        .filter(field -> field.existsOn(kind))
        .map(SpecField::name)
        // A Deployment has the deadline natively.
        .filter(name -> kind == Kind.STATEFUL_SET || !name.equals("progressDeadlineSeconds"))
        .toList();
  }

  /** Whether the spec has a rollout, even an empty one. */
  public boolean gated() {
    return source.has("rollout");
  }

  public Duration progressDeadline() {
    return Duration.ofSeconds(progressDeadlineSeconds);
  }

  public RecoveryStrategy recoveryStrategy() {
    return recovery.strategy();
  }

  public Duration stuckAfter() {
    return Duration.ofSeconds(recovery.stuckAfterSeconds());
  }

  public boolean autoRollback() {
    return recovery.autoRollback();
  }

  public String retry() {
    return recovery.retry();
  }

  /** Values that are wrong by themselves, and then those that contradict another. */
  public List<String> mistakes() {
    List<String> mistakes = new ArrayList<>(wrongValues);
    mistakes.addAll(rollout.mistakes());
    if (gated() && source.at("/updateStrategy/type").asText().equals("Recreate")) {
      mistakes.add("spec.rollout replaces pods one by one, which the strategy Recreate forbids");
    }
    if (storage.snapshots().isPresent()
        && !gated()
        && List.of("OnDelete", "Recreate").contains(source.at("/updateStrategy/type").asText())) {
      mistakes.add(
          "spec.storage.snapshots needs Refloat to replace the pods, so it requires spec.rollout or"
              + " the strategy RollingUpdate");
    }
    if (rollout.membership().isPresent() && !source.has("replicas")) {
      mistakes.add("spec.rollout.membership requires spec.replicas");
    }
    helperPods.mistake(Json.strings(source.at("/selector/matchLabels"))).ifPresent(mistakes::add);
    return mistakes;
  }

  /** Why these fields cannot be followed, if so. */
  public Optional<String> problem() {
    return Stream.concat(
            unknownFields.stream().map(field -> "unknown field \"" + field + "\""),
            mistakes().stream())
        .findFirst();
  }
}
