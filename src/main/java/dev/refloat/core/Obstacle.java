package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;
import java.util.function.Function;

/** What stands in the way of a write: a dry run that has yet to be made, or a cause to hold it. */
public sealed interface Obstacle {
  /** The server has yet to be asked. */
  record Unasked(Action.DryRun dryRun) implements Obstacle {}

  /** The write must not be made. */
  record Hold(StatusMessage status) implements Obstacle {}

  default Optional<Action.DryRun> question() {
    return this instanceof Unasked unasked ? Optional.of(unasked.dryRun()) : Optional.empty();
  }

  default Optional<StatusMessage> hold() {
    return this instanceof Hold hold ? Optional.of(hold.status()) : Optional.empty();
  }

  /** The function decides what is done while the write is held. */
  default Outcome outcome(Function<StatusMessage, Outcome> whileHeld) {
    return hold().map(whileHeld).orElseGet(() -> new Ask(question().orElseThrow()));
  }
}
