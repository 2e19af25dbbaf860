package dev.refloat.core.drive;

import dev.refloat.core.Outcome;
import java.util.Optional;

/**
 * Makes and deletes helper pods. That is no progress, so it comes after a rollback and the
 * deadline.
 */
public final class RunHelperPods implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) {
    return waiting.stageOutcome();
  }
}
