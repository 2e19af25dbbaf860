package dev.refloat.feature.snapshots;

import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.core.read.VolumeSnapshots;

/** Reads the VolumeSnapshots of a resource that has {@code storage.snapshots}. */
public final class SnapshotReads implements Reads {
  @Override
  public void read(Reading reading) {
    Snapshot owners = reading.owners();
    if (owners
        .workload()
        .flatMap(workload -> workload.options().storage().snapshots())
        .isPresent()) {
      reading.put(VolumeSnapshots.read(reading.api(), owners.namespace(), owners.name()));
    }
  }
}
