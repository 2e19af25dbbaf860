package dev.refloat.feature.claims;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import java.util.List;
import java.util.Optional;

/** Builds the status message for a change of claim templates that is held. */
final class ClaimHold {
  private ClaimHold() {}

  static Optional<Obstacle> of(RolloutContext context, Reason reason, String cause, String advice) {
    return Optional.of(new Obstacle.Hold(status(context, reason, cause, advice)));
  }

  static Optional<Obstacle> when(
      RolloutContext context, boolean applies, Reason reason, String cause, String advice) {
    return applies ? of(context, reason, cause, advice) : Optional.empty();
  }

  /** The subject continues "StatefulSet db", and ends in "would". */
  static StatusMessage leavesBehind(
      RolloutContext context, String subject, List<String> claims, List<String> templates) {
    return status(
        context,
        Reason.ClaimRemovalNotAllowed,
        subject
            + " leave the PVCs "
            + claims
            + " behind, and its pods would return without that data",
        "Copy it into new PVCs with spec.storage.copyFrom, give it up with spec.allowClaimRemoval: "
            + templates
            + ", or revert.");
  }

  static StatusMessage status(RolloutContext context, Reason reason, String cause, String advice) {
    return reason.saying(context.title() + " " + cause + ". Nothing was changed. " + advice);
  }
}
