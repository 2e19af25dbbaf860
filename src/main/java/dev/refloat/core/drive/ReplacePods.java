package dev.refloat.core.drive;

import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import java.util.Optional;

/** The last phase. The child is as its resource asks, and its pods are to follow. */
public final class ReplacePods implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    return Optional.of(Rollout.usual(context, child).next());
  }
}
