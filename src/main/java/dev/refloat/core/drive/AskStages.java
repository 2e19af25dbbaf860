package dev.refloat.core.drive;

import dev.refloat.core.Outcome;
import java.util.Optional;

/**
 * Makes the calls that the stages need, such as a check or the search for the leader. It comes
 * before the deadline in the list of features, so that the deadline is judged with their answers.
 */
public final class AskStages implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) {
    return waiting.stageQuestion();
  }
}
