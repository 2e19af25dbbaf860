package dev.refloat.core.drive;

import dev.refloat.core.Assessment;
import dev.refloat.core.Feature;
import dev.refloat.core.Outcome;
import java.util.Optional;

/**
 * A feature that has a part while a rollout waits or rests. The first in the list that has work
 * gets the pass.
 */
public interface WhileWaiting extends Feature {
  default Optional<Outcome> work(Waiting waiting) {
    return Optional.empty();
  }

  /**
   * What the rollout waits for, if this feature knows better. The features after it are told that.
   */
  default Optional<Assessment> explain(Waiting waiting) {
    return Optional.empty();
  }
}
