package dev.refloat.core;

import dev.refloat.api.Notice;
import dev.refloat.api.StatusMessage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Makes one write.
 *
 * @param events what to announce once the server has taken it
 * @param chore whether the write is housekeeping that does not advance the rollout, such as
 *     labelling a PVC
 * @param nextPass when to look again; empty at rest
 */
public record Act(
    Action.Write write,
    @Override StatusMessage status,
    List<Notice> events,
    boolean chore,
    Optional<Duration> nextPass)
    implements Outcome {
  /** The next pass follows at once. */
  public Act(Action.Write write, StatusMessage status, Notice... events) {
    this(write, status, List.of(events), false, Optional.of(Duration.ZERO));
  }
}
