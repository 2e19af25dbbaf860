package dev.refloat.feature.snapshots;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.WhileStopped;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The finalizer that keeps an old pod's name taken, so that no successor starts on its PVCs before
 * they are cut.
 */
public final class SnapshotHold implements HoldsPods, WhileStopped {
  static final SnapshotHold HOLD = new SnapshotHold();

  @Override
  public String label() {
    return Keys.SNAPSHOT;
  }

  @Override
  public String until() {
    return "its PVCs are snapshotted. Without that it may return on the new template with no"
        + " snapshot";
  }

  @Override
  public Optional<Action.Write> keepStopped(Candidate candidate, SetRollout rollout) {
    if (holds(candidate.pod()) || !Due.isFor(candidate, rollout)) {
      return Optional.empty();
    }
    return Optional.of(hold(List.of(candidate.pod())));
  }

  /**
   * Anybody may write a template to an open set, and its controller takes the first pod at once.
   */
  @Override
  public Optional<String> reasonToClose(SetRollout rollout) {
    return Due.spec(rollout.context()).map(any -> "it has spec.storage.snapshots");
  }

  @Override
  public List<Claim> claimsToSnapshot(Candidate candidate, SetRollout rollout) {
    return Due.isFor(candidate, rollout)
        ? Due.claimsOf(candidate.pod(), rollout.context().snapshot().claims())
        : List.of();
  }

  /** The workload's pods that have the finalizer, lowest first. */
  static List<Pod> heldPods(Snapshot snapshot) {
    return snapshot.pods().stream()
        .filter(pod -> HOLD.holds(pod) && snapshot.ordinal(pod.name()).isPresent())
        .sorted(Comparator.comparingInt(pod -> snapshot.ordinal(pod.name()).orElseThrow()))
        .toList();
  }

  /** Those of them that would be gone by now. The kubelet has taken their volumes from them. */
  static List<Pod> endedPods(Snapshot snapshot) {
    return heldPods(snapshot).stream().filter(Pod::onlyFinalizersLeft).toList();
  }
}
