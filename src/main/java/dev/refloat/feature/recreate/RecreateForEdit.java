package dev.refloat.feature.recreate;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.apply.ImmutableEdit;
import dev.refloat.workload.Child;
import java.util.function.Function;

/** Changes an immutable field by a recreate. */
public final class RecreateForEdit implements ImmutableEdit {
  @Override
  public Outcome next(
      RolloutContext context, Child live, Function<StatusMessage, Outcome> whileHeld) {
    return new ImmutableChange(context, live).next(whileHeld);
  }

  @Override
  public Child replacement(RolloutContext context, Child live) {
    return new ImmutableChange(context, live).replacement();
  }

  @Override
  public boolean resumesRollout(RolloutContext context, Child live, Child replacement) {
    return Recreate.resumesRollout(context, live, replacement);
  }
}
