package dev.refloat.cli.inspect;

import dev.refloat.core.Snapshot;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.workload.VolumeSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * One of Refloat's VolumeSnapshots, as the commands show it.
 *
 * @param fromRevision the ControllerRevision whose data it has
 * @param forRevision that of the release before which it was taken
 * @param state Ready, Outdated, NotReady, Pending or Terminating
 */
public record SnapshotLine(
    String name,
    String claim,
    String fromRevision,
    String forRevision,
    String taken,
    String state) {
  /** Oldest first. */
  static List<SnapshotLine> allOf(Snapshot snapshot) {
    return VolumeSnapshots.allOf(snapshot).stream().map(SnapshotLine::of).toList();
  }

  /** Says so if the user cannot see them, since an empty list would mean that there are none. */
  static Optional<String> whyUnknown(Snapshot snapshot) {
    return VolumeSnapshots.of(snapshot)
        .flatMap(VolumeSnapshots::unreadable)
        .map(why -> "Snapshots are not shown: " + why + ".");
  }

  private static SnapshotLine of(VolumeSnapshot snapshot) {
    return new SnapshotLine(
        snapshot.name(),
        snapshot.claim(),
        snapshot.origin().fromRevision(),
        snapshot.origin().forRevision(),
        snapshot.cutAt().orElse(snapshot.meta().created()).toString(),
        stateOf(snapshot));
  }

  private static String stateOf(VolumeSnapshot snapshot) {
    if (snapshot.meta().deleting()) {
      return "Terminating";
    }
    if (snapshot.isPending()) {
      return "Pending";
    }
    if (!snapshot.readyToUse()) {
      return "NotReady";
    }
    return snapshot.isOutdated() ? "Outdated" : "Ready";
  }
}
