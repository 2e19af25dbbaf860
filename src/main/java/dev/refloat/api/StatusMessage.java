package dev.refloat.api;

import java.util.Optional;

/**
 * What the conditions of a resource say.
 *
 * @param blocker the rule that keeps the next pod from going, if one does
 */
public record StatusMessage(
    Reason reason, String message, Optional<RolloutStatus.Blocker> blocker) {
  public State state() {
    return reason.state();
  }

  public boolean ready() {
    return state() == State.Ready;
  }

  public boolean stalls() {
    return state() == State.Stalled;
  }

  public StatusMessage blockedBy(Optional<RolloutStatus.Blocker> rule) {
    return new StatusMessage(reason, message, rule);
  }

  public StatusMessage followedBy(String sentence) {
    return reason.saying(message + " " + sentence).blockedBy(blocker);
  }
}
