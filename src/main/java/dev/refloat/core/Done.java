package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;

/** Has nothing left to do until a watch tells of a change. */
public record Done(Assessment assessment) implements Outcome {
  @Override
  public StatusMessage status() {
    return assessment.status();
  }

  @Override
  public Optional<Assessment> idle() {
    return Optional.of(assessment);
  }
}
