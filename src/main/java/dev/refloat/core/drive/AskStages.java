package dev.refloat.core.drive;

import java.util.Optional;
import dev.refloat.core.Outcome;

/** Puts the questions of checks and of the leader. Their answers come before the deadline is judged. */
public final class AskStages implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) { return waiting.stageQuestion(); }
}
