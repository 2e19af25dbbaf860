package dev.refloat.feature.snapshots;

import dev.refloat.gate.SetRollout;
import dev.refloat.gate.cause.OldRevision;
import dev.refloat.workload.Pod;
import java.util.List;

/**
 * A pod that needs both a snapshot and a move goes twice, first for the release. In one stop it
 * would stay down until the snapshot is ready to use, since the old PVC cannot be deleted before.
 */
public final class ReleaseBeforeMove extends OldRevision {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return super.pods(rollout).stream()
        .filter(pod -> rollout.ordinals().moves(pod) && Due.isFor(pod, rollout))
        .toList();
  }
}
