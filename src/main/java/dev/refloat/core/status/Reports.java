package dev.refloat.core.status;

import dev.refloat.api.Message;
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
   * The message of the conditions. The rule that objects is added last, so that no other message
   * quotes it. This is the one place that offers {@code promote --full}.
   */
  static StatusMessage render(RolloutContext context, Outcome outcome) {
    StatusMessage shown = outcome.status();
    for (Reports feature : context.features().all(Reports.class)) {
      shown = feature.shown(context, shown);
    }
    if (shown.blocker().isEmpty()) {
      return shown;
    }
    RolloutStatus.Blocker rule = shown.blocker().get();
    Message words = rule.addedTo(shown.words(), shown.promotable());
    if (!shown.promotable() || !shown.stalls()) {
      return shown.saying(words);
    }
    String promote = context.command("promote --full");
    return shown.saying(words.orRegardless(promote)).blockedBy(rule.orRegardless(promote), true);
  }
}
