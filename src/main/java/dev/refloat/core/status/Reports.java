package dev.refloat.core.status;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.StorageStatus;
import dev.refloat.api.Warning;
import dev.refloat.core.Feature;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A feature that adds to status. Status is rendered last, so nothing here can change what a pass
 * does.
 */
public interface Reports extends Feature {
  /** What deserves attention but blocks nothing. The child is the resource's own. */
  default Stream<Warning> warnings(RolloutContext context, Child child) {
    return Stream.empty();
  }

  /** What the conditions say, given what the outcome says. */
  default StatusMessage shown(RolloutContext context, StatusMessage ofOutcome) {
    return ofOutcome;
  }

  default Optional<StorageStatus> storage(RolloutContext context) {
    return Optional.empty();
  }

  /**
   * The message of the conditions. The rule that objects comes last, so that no other message
   * quotes it.
   */
  static StatusMessage render(RolloutContext context, Outcome outcome) {
    StatusMessage shown = outcome.status();
    for (Reports feature : context.features().all(Reports.class)) {
      shown = feature.shown(context, shown);
    }
    return shown
        .blocker()
        .map(RolloutStatus.Blocker::sentence)
        .map(shown::followedBy)
        .orElse(shown);
  }
}
