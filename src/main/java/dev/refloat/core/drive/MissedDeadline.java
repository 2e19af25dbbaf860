package dev.refloat.core.drive;

import dev.refloat.core.Assessment;
import dev.refloat.core.status.Deadline;
import dev.refloat.core.status.RecreateProgress;
import java.util.Optional;

/** Stalls a rollout that has failed, unless it is stalled for a cause of its own. */
public final class MissedDeadline implements StallsAtDeadline {
  @Override
  public Optional<Assessment> explain(Waiting waiting) {
    if (waiting.status().stalls()) {
      return Optional.empty();
    }
    return new Deadline(waiting.context(), waiting.child())
        .failure(waiting.status())
        .map(failure -> failure.reason().saying(failure.words()))
        .or(() -> RecreateProgress.overdueForPod(waiting.context(), waiting.status()))
        .map(waiting::stalledBy);
  }
}
