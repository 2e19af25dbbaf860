package dev.refloat.gate;

import dev.refloat.core.Feature;
import dev.refloat.workload.Pod;

/** A feature that keeps some Ready pods for the end. */
public interface PodOrder extends Feature {
  /** Whether this pod is kept for the end, as far as the feature knows now. */
  boolean goesLast(Pod pod, SetRollout rollout);

  /**
   * Whether it has yet to find out which pods those are. No pod is prepared meanwhile, since
   * another may come first.
   */
  boolean undecided(SetRollout rollout);
}
