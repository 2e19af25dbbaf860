package dev.refloat.gate;

import dev.refloat.core.Feature;
import java.util.Optional;

/** A feature that chooses the strategy of a closed set itself at times, in a phase of its own. */
public interface ClosureKeeper extends Feature {
  /** Whether the gate must leave the strategy as it is, also if it is about to take that pod. */
  boolean keeps(SetRollout rollout, Optional<Candidate> taken);

  static boolean anyKeeps(SetRollout rollout, Optional<Candidate> taken) {
    return rollout.context().features().all(ClosureKeeper.class).stream()
        .anyMatch(keeper -> keeper.keeps(rollout, taken));
  }
}
