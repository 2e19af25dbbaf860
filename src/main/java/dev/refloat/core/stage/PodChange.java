package dev.refloat.core.stage;

import dev.refloat.core.rollout.Occasion;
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
 * @param occasion a move if no pod needs more than new volumes, and else a release
 * @param asleep whether the child has no pods or is only getting them back, so that the change
 *     stands still
 * @param leavesRest whether a rollback has stopped a move or another change that came with the
 *     template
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
    boolean halted,
    Occasion occasion,
    boolean asleep,
    boolean leavesRest) {
  /** The old template may no longer start, as when its ConfigMap has been pruned. */
  public boolean needsTrialOfWayBack() {
    return goesBack && toReplace.stream().anyMatch(Pod::ready);
  }

  /** The change with that digest, while it stands still. */
  PodChange asleepAt(String remembered) {
    return new PodChange(
        remembered,
        revision,
        earlier,
        knownGood,
        goesBack,
        updated,
        outdated,
        toReplace,
        halted,
        occasion,
        true,
        leavesRest);
  }
}
