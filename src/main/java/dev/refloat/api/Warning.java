package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Something that deserves attention but blocks nothing. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Warning(
    @JsonPropertyDescription("The cause, in one word.") String reason,
    @JsonPropertyDescription("The object, the cause and what to do.") String message) {

  /** The reasons of warnings. */
  public enum Cause {
    FieldDropped,
    ClaimNotUpdated,
    ClaimGrowing,
    ClaimDiffers,
    PodsOutdated,
    SurgeMayDeadlock,
    AutoscalerConflict,
    RolloutResumes,
    BudgetNeverAllows,
    OrderNotKept,
    LostPodReturnsNew,
    NotResized,
    ConfigMissing,
    ConfigNotCopied,
    RestartUnsafe,
    NewCheckFails,
    RollbackNotTried,
    RollbackNotChecked,
    BeyondStep,
    DrainHeld,
    NotAborted,
    NotSnapshotted,
    ClaimsRetired,
    ClaimsLeftBehind,
    EditUndone,
    EditKept,
    Suspended;

    public Warning saying(String message) {
      return new Warning(name(), Text.line(message));
    }
  }
}
