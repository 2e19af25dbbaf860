package dev.refloat.core.apply;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Feature;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import java.util.function.Function;

/** The feature that changes the fields of a child which the server lets nobody update. */
public interface ImmutableEdit extends Feature {
  static ImmutableEdit of(RolloutContext context) {
    return context.features().one(ImmutableEdit.class).orElseThrow();
  }

  /** The function decides what is done if the edit is held. */
  Outcome next(RolloutContext context, Child live, Function<StatusMessage, Outcome> whileHeld);

  /** For a preview: the child that would take the live one's place. */
  Child replacement(RolloutContext context, Child live);

  /** For a preview: whether that would let a rollout go on which the live child holds. */
  boolean resumesRollout(RolloutContext context, Child live, Child replacement);
}
