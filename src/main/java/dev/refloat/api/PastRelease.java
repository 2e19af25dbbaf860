package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code status.history}. This is a stored format. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record PastRelease(
    @JsonPropertyDescription("Its ControllerRevision or ReplicaSet, once it has one.")
        @Nullable String revision,
    @JsonPropertyDescription("Digest of its pod template.") String template,
    @JsonPropertyDescription("When the StatefulSet or Deployment got that template.")
        String startedAt,
    @JsonPropertyDescription("When it ended; absent while it is under way.")
        @Nullable String endedAt,
    @JsonPropertyDescription(
            "Succeeded, RolledBack, Aborted or Superseded; absent while it is under way.")
        @Nullable String outcome,
    @JsonPropertyDescription("Why it was rolled back or aborted.") @Nullable String cause,
    @JsonPropertyDescription("The resource's annotation kubernetes.io/change-cause.")
        @Nullable String changeCause,
    @JsonPropertyDescription("The approvals that it got, oldest first.") List<Approval> approvals) {
  /** How a release ended. Spelt as in status. */
  public enum Outcome {
    Succeeded,
    RolledBack,
    Aborted,
    Superseded
  }

  public PastRelease {
    template = requireNonNullElse(template, "");
    startedAt = requireNonNullElse(startedAt, "");
    approvals = List.copyOf(requireNonNullElse(approvals, List.of()));
  }

  public boolean ended(Outcome how) {
    return how.name().equals(outcome);
  }

  public PastRelease endedWith(Outcome how, @Nullable String why, String at) {
    return new PastRelease(
        revision, template, startedAt, at, how.name(), why, changeCause, approvals);
  }

  public PastRelease with(List<Approval> all) {
    return new PastRelease(
        revision, template, startedAt, endedAt, outcome, cause, changeCause, all);
  }

  /** The approval of one step. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Approval(
      @JsonPropertyDescription("The step, from 1.") int step,
      @JsonPropertyDescription(
              "The field manager that wrote the annotation, such as refloat-cli or"
                  + " argocd-controller.")
          @Nullable String manager,
      @JsonPropertyDescription("When Refloat saw it.") String at) {}
}
