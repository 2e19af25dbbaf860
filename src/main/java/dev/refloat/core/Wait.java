package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;

/** Has nothing to do yet. It looks again by itself too, since time alone may end the wait. */
public record Wait(Assessment assessment) implements Outcome {
  public Wait(StatusMessage status) {
    this(Assessment.waiting(status));
  }

  public Wait(StatusMessage status, Pace pace) {
    this(Assessment.waiting(status).at(pace));
  }

  @Override
  public StatusMessage status() {
    return assessment.status();
  }

  @Override
  public Optional<Assessment> idle() {
    return Optional.of(assessment);
  }
}
