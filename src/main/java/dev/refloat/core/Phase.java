package dev.refloat.core;

import java.util.Optional;

/** A feature that can decide a pass. The first phase in the list that has an outcome does. */
public interface Phase extends Feature {
  Optional<Outcome> next(RolloutContext context);

  /** A second turn for a phase that has let the later ones go first, if they only wait or rest. */
  default Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    return Optional.empty();
  }
}
