package dev.refloat.feature.snapshots;

import dev.refloat.core.Objection;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.VolumeSnapshot;
import java.util.Optional;

/**
 * The next pod waits until the snapshots of those before it are ready to use, whatever {@code
 * maxUnavailable} is. So storage that fails costs one restart.
 */
public final class SnapshotsReady implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!rollout.underWay() || !Due.isFor(candidate, rollout)) {
      return Optional.empty();
    }
    Snapshot snapshot = rollout.context().snapshot();
    // A pod on a lost node may never end, and broken pods must not wait for that one.
    Optional<Pod> held =
        SnapshotHold.heldPods(snapshot).stream()
            .filter(pod -> pod.meta().deleting() && (candidate.ready() || pod.onlyFinalizersLeft()))
            .findFirst();
    if (held.isPresent()) {
      return Optional.of(
          Objection.passing("The PVCs of pod " + held.get().name() + " are snapshotted first."));
    }
    return VolumeSnapshots.allOf(snapshot).stream()
        .filter(
            each ->
                candidate.ready()
                    && each.origin().forRevision().equals(rollout.set().updateRevision())
                    && each.isInProgress())
        .findFirst()
        .map(SnapshotsReady::waitFor);
  }

  static Objection waitFor(VolumeSnapshot snapshot) {
    String words = "VolumeSnapshot " + snapshot.name() + " is not ready to use yet";
    return Objection.passing(
        snapshot
            .error()
            .map(
                error ->
                    words
                        + ": "
                        + error
                        + ". To go on without it: kubectl -n "
                        + snapshot.meta().namespace()
                        + " delete volumesnapshot "
                        + snapshot.name())
            .orElse(words + "."));
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.SNAPSHOT);
  }
}
