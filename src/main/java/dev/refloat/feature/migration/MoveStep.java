package dev.refloat.feature.migration;

import dev.refloat.core.Act;
import dev.refloat.core.Ask;
import dev.refloat.core.Outcome;

/**
 * What a move does next.
 *
 * @param exclusive whether edits and the gate must wait meanwhile
 */
record MoveStep(Outcome outcome, boolean exclusive) {
  /**
   * The same step, but no edit waits for it. An edit may be the cure for a write that is refused.
   */
  MoveStep sharing() {
    return new MoveStep(outcome, false);
  }

  boolean waits() {
    return !(outcome instanceof Act || outcome instanceof Ask);
  }

  boolean stalls() {
    return outcome.status().stalls();
  }
}
