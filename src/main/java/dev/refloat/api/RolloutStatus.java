package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a rollout stands at the gate. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RolloutStatus(
    @JsonPropertyDescription("The revision that a StatefulSet's rollout leads to.")
        @Nullable String revision,
    @JsonPropertyDescription("Open: Kubernetes replaces the pods. Closed: only Refloat does.")
        String gate,
    @JsonPropertyDescription("Whether the resource is paused, or its namespace is frozen.")
        boolean paused,
    @JsonPropertyDescription("Whether its namespace is frozen.")
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean frozen,
    @JsonPropertyDescription("Whether promote --full has lifted rules for this rollout.")
        boolean promoted,
    @JsonPropertyDescription("The rule that keeps the next pod from going, if any.")
        @Nullable Blocker blockedBy,
    @JsonPropertyDescription("The trial pod's result.") @Nullable Result trial,
    @JsonPropertyDescription("The step that the rollout is at, from 1; absent after the last.")
        @Nullable Integer step,
    @JsonPropertyDescription("Each step and where it stands.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<StepStatus> steps,
    @JsonPropertyDescription(
            "The value of the annotation refloat.dev/approved that passes the waiting step.")
        @Nullable String approval,
    @JsonPropertyDescription("Each check and its last result.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Result> checks,
    @JsonPropertyDescription("The pod that led when last asked; several are joined by commas.")
        @Nullable String leader,
    @JsonPropertyDescription("The zone that is being finished.") @Nullable String zone) {

  public RolloutStatus {
    steps = List.copyOf(requireNonNullElse(steps, List.of()));
    checks = List.copyOf(requireNonNullElse(checks, List.of()));
  }

  /** One of {@code spec.rollout.steps}. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record StepStatus(
      @JsonPropertyDescription("The pods that it asks for.") int pods,
      @JsonPropertyDescription("Passed, Rolling, Paused, AwaitingApproval or Pending.")
          String state,
      @JsonPropertyDescription("When its pause ends, if all stays well.") @Nullable String until) {}

  /** The last word of a trial or a check. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Result(
      @JsonPropertyDescription("The check's name.") String name,
      @JsonPropertyDescription("Pending, Passed, Failed, NoAnswer or CannotRun.") String result,
      @JsonPropertyDescription("The pod that it was about.") @Nullable String pod,
      @JsonPropertyDescription("Why it did not pass.") @Nullable String message,
      @JsonPropertyDescription("How often it has failed in this rollout.") int failures,
      @JsonPropertyDescription("The last failed pod, which is kept for its logs.")
          @Nullable String log) {}

  /** A rule that objects. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Blocker(
      @JsonPropertyDescription("The rule's name.") String rule,
      @JsonPropertyDescription("The pod that it holds; absent for a Deployment.")
          @Nullable String pod,
      @JsonPropertyDescription("Why, and what to do.") String message) {
    /** Such as "Rule NotPaused holds pod db-2". */
    String holds() {
      return "Rule " + rule + " holds " + (pod == null ? "the rollout" : "pod " + pod);
    }

    /** The rule and its cause in one sentence, and then its way out. */
    public Message words() {
      Message why = Message.of(message);
      return new Message(
          holds() + (why.problem().isEmpty() ? "" : ": " + why.cause()) + ".", why.wayOut());
    }

    public Blocker orRegardless(String command) {
      return new Blocker(rule, pod, Message.of(message).orRegardless(command).text());
    }

    public String sentence() {
      return words().text();
    }

    /**
     * Adds this rule to what status says. If status has two sentences already, a third is worth its
     * place only if the rule's own words lead to the way out.
     */
    public Message addedTo(Message status, boolean promotable) {
      if (status.quotes(Message.of(message))) {
        return status.hasRoomForASentence() ? status.and(new Message(holds() + ".", "")) : status;
      }
      Message own = words();
      boolean explainsWayOut =
          own.hasCommand()
              || (promotable && !status.hasCommand())
              || (!own.wayOut().isEmpty() && own.wayOut().equals(status.wayOut()));
      if (!status.hasRoomForASentence() && !explainsWayOut) {
        return status;
      }
      return status.and(status.wayOut().isEmpty() || own.hasCommand() ? own : own.withWayOut(""));
    }
  }
}
