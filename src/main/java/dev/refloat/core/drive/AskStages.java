package dev.refloat.core.drive;

import dev.refloat.core.Outcome;
import java.util.Optional;

/**
 * Puts the questions of checks and of the leader. Their answers come before the deadline is judged.
 */
public final class AskStages implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) {
    return waiting.stageQuestion();
  }
}
