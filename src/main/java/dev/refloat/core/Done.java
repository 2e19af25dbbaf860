package dev.refloat.core;

import dev.refloat.api.StatusMessage;

/** Has nothing left to do until a watch tells of a change. */
public record Done(Assessment assessment) implements Outcome {
  @Override
  public StatusMessage status() {
    return assessment.status();
  }
}
