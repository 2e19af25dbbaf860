package dev.refloat.api;

import java.util.Optional;

/**
 * What the conditions of a resource say.
 *
 * @param blocker the rule that keeps the next pod from going, if one does
 * @param promotable whether that rule could hold for ever, and {@code promote --full} lifts it
 */
public record StatusMessage(
    Reason reason, Message words, Optional<RolloutStatus.Blocker> blocker, boolean promotable) {
  public String message() {
    return words.text();
  }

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
    return new StatusMessage(reason, words, rule, false);
  }

  public StatusMessage blockedBy(RolloutStatus.Blocker rule, boolean canBePromoted) {
    return new StatusMessage(reason, words, Optional.of(rule), canBePromoted);
  }

  /** The rule that holds the other, if one does, holds this too. */
  public StatusMessage blockedAs(StatusMessage other) {
    return new StatusMessage(reason, words, other.blocker, other.promotable);
  }

  public StatusMessage saying(Message other) {
    return new StatusMessage(reason, other, blocker, promotable);
  }

  /** Adds a remark, a way out, or both. See {@link Message#and}. */
  public StatusMessage followedBy(String more) {
    return saying(words.and(Message.of(more)));
  }
}
