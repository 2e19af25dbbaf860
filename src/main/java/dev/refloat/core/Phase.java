package dev.refloat.core;

import java.util.Optional;

/** A feature that can decide a pass. The first phase in the list that has an outcome does. */
public interface Phase extends Feature {
  Optional<Outcome> next(RolloutContext context);

  /**
   * Gives a phase that returned no outcome a second turn, if the later phases only wait or are
   * done. An outcome from here is used instead of theirs.
   */
  default Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    return Optional.empty();
  }
}
