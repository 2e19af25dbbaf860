package dev.refloat.core.stage;

import dev.refloat.workload.Pod;
import java.util.List;

/**
 * What a child's pods are to get, and which have it.
 *
 * @param digest tells it from any other change
 * @param revision what users know it by
 * @param earlier the digest of the change that all pods had last, for when status knows of none
 * @param knownGood whether it is a rollback or a return to the last good template
 * @param goesBack whether it is a rollback, an abort or an undo
 * @param toReplace those of the outdated pods that the rollout is to reach
 * @param halted whether the user has paused or suspended it
 */
public record PodChange(
    String digest,
    String revision,
    String earlier,
    boolean knownGood,
    boolean goesBack,
    List<Pod> updated,
    List<Pod> outdated,
    List<Pod> toReplace,
    boolean halted) {
  /** The old template may no longer start, as when its ConfigMap has been pruned. */
  public boolean needsTrialOfWayBack() {
    return goesBack && toReplace.stream().anyMatch(Pod::ready);
  }
}
