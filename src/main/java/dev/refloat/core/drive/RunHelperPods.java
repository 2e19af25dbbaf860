package dev.refloat.core.drive;

import java.util.Optional;
import dev.refloat.core.Outcome;

/** Makes and deletes helper pods. That is no progress, so it comes after a rollback and the deadline. */
public final class RunHelperPods implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) { return waiting.stageOutcome(); }
}
