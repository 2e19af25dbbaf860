package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** Where a rollout stands at the gate. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RolloutStatus(
    @JsonPropertyDescription("The revision that a StatefulSet's rollout leads to.")
        @Nullable String revision,
    @JsonPropertyDescription("Open: Kubernetes replaces the pods. Closed: only Refloat does.")
        String gate,
    @JsonPropertyDescription("Whether the resource is paused.") boolean paused,
    @JsonPropertyDescription("Whether promote --full has lifted rules for this rollout.")
        boolean promoted,
    @JsonPropertyDescription("The rule that keeps the next pod from going, if any.")
        @Nullable Blocker blockedBy) {

  /** A rule that objects. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Blocker(
      @JsonPropertyDescription("The rule's name.") String rule,
      @JsonPropertyDescription("The pod that it holds; absent for a Deployment.")
          @Nullable String pod,
      @JsonPropertyDescription("Why, and what to do.") String message) {
    public String sentence() {
      return "Rule "
          + rule
          + " holds "
          + (pod == null ? "the rollout" : "pod " + pod)
          + ". "
          + message;
    }
  }
}
