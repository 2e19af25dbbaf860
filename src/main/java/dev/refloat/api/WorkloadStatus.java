package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The status of either kind. The descriptions here are those of the CRDs. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record WorkloadStatus(
    @JsonPropertyDescription(
            "The generation that this status describes; -1 until Refloat has seen one.")
        long observedGeneration,
    @JsonPropertyDescription("Pods of the workload.") int replicas,
    @JsonPropertyDescription("Pods that are Ready.") int readyReplicas,
    @JsonPropertyDescription("Ready pods and wanted pods, such as 2/3, for kubectl get.")
        @Nullable String ready,
    @JsonPropertyDescription("Pods that have been Ready for minReadySeconds.")
        int availableReplicas,
    @JsonPropertyDescription("Pods on the update revision.") int updatedReplicas,
    @JsonPropertyDescription(
            "The revision that the rollout started from: a ControllerRevision or a ReplicaSet.")
        @Nullable String currentRevision,
    @JsonPropertyDescription(
            "The revision that the rollout leads to: a ControllerRevision or a ReplicaSet.")
        @Nullable String updateRevision,
    @JsonPropertyDescription("The pods' label selector, for autoscalers.")
        @Nullable String selector,
    @JsonPropertyDescription("The gate. Absent while it is open and no rule objects.")
        @Nullable RolloutStatus rollout,
    @JsonPropertyDescription("Data that is being moved, and old volumes that are kept.")
        @Nullable StorageStatus storage,
    @JsonPropertyDescription("The pods that a drain wants to evict, and what each waits for.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<DrainStatus> drains,
    @JsonPropertyDescription("The last ten releases, newest first.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<PastRelease> history,
    @JsonPropertyDescription("What deserves attention but blocks nothing.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Warning> warnings,
    @JsonPropertyDescription("Ready, Reconciling and Stalled. Exactly one of them is True.")
        List<Condition> conditions,
    @JsonPropertyDescription("When the present wait or pause began.") @Nullable String waitingSince,
    @JsonPropertyDescription(
            "What Refloat must remember across its restarts. Not meant for other programs.")
        Tracking tracking) {

  public static final WorkloadStatus NONE =
      new WorkloadStatus(
          -1,
          0,
          0,
          null,
          0,
          0,
          null,
          null,
          null,
          null,
          null,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          null,
          Tracking.NONE);

  public WorkloadStatus {
    drains = List.copyOf(requireNonNullElse(drains, List.of()));
    history = List.copyOf(requireNonNullElse(history, List.of()));
    warnings = List.copyOf(requireNonNullElse(warnings, List.of()));
    conditions = List.copyOf(requireNonNullElse(conditions, List.of()));
    tracking = requireNonNullElse(tracking, Tracking.NONE);
  }

  public WorkloadStatus with(Tracking other) {
    return with(history, other);
  }

  public WorkloadStatus with(List<PastRelease> releases, Tracking other) {
    return new WorkloadStatus(
        observedGeneration,
        replicas,
        readyReplicas,
        ready,
        availableReplicas,
        updatedReplicas,
        currentRevision,
        updateRevision,
        selector,
        rollout,
        storage,
        drains,
        releases,
        warnings,
        conditions,
        waitingSince,
        other);
  }

  public Optional<Condition> condition(State state) {
    return conditions.stream().filter(c -> state.name().equals(c.type())).findFirst();
  }

  /** A standard Kubernetes condition. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Condition(
      @JsonPropertyDescription("Ready, Reconciling or Stalled.") String type,
      @JsonPropertyDescription("True or False.") String status,
      @JsonPropertyDescription("The cause, in one word.") String reason,
      @JsonPropertyDescription("The object, the cause and what to do.") String message,
      @JsonPropertyDescription("The generation that this condition describes.")
          long observedGeneration,
      @JsonPropertyDescription("When status last changed.") String lastTransitionTime) {}
}
