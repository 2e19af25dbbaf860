package dev.refloat.core.drive;

import dev.refloat.core.Outcome;
import java.util.Optional;

/**
 * Makes and deletes helper pods. That does not count as progress, so it comes after the rollback
 * and the deadline in the list of features.
 */
public final class RunHelperPods implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) {
    return waiting.stageOutcome();
  }
}
