package dev.refloat.core.read;

import dev.refloat.api.Workload;
import dev.refloat.core.Feature;
import dev.refloat.core.FeatureList;

/** A feature that reads objects of its own in each pass. */
public interface Reads extends Feature {
  void read(Reading reading);

  /**
   * Whether any pod of that workload may have to go for this feature. The PVCs, nodes and quotas of
   * all pods are then read.
   */
  default boolean mayTakeAnyPod(Workload workload) {
    return false;
  }

  static boolean mayTakeAnyPod(FeatureList features, Workload workload) {
    return features.all(Reads.class).stream().anyMatch(reads -> reads.mayTakeAnyPod(workload));
  }
}
