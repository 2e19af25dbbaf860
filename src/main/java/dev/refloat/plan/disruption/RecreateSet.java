package dev.refloat.plan.disruption;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;

/** Frees a stuck pod by recreating its set. Passed in, since a recreate builds on this package. */
@FunctionalInterface
public interface RecreateSet {
  Decision free(PlanInput input, DesiredState desired, Child set, Pod stuck);
}
