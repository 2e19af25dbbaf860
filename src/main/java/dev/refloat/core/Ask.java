package dev.refloat.core;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;

/** Puts a question that changes nothing. The same pass then plans again, with the answer. */
public record Ask(Action.Question question) implements Outcome {
  @Override
  public StatusMessage status() {
    return Reason.Applying.saying("Asking the server by dry run.");
  }
}
