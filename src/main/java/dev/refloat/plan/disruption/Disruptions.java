package dev.refloat.plan.disruption;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.util.Optional;

/** Chooses the pod that Refloat takes down next, if any. */
public final class Disruptions {
  private Disruptions() {}

  /** Empty unless a pod is stuck or has to be replaced. */
  public static Optional<Decision> next(
      PlanInput input, DesiredState desired, Child child, RecreateSet recreate) {
    return Recovery.freeStuckPod(input, desired, child, recreate)
        .or(() -> new Replacement(input, child).next(desired))
        .or(() -> Batches.next(input, desired, child));
  }
}
