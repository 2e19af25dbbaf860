package dev.refloat.feature.migration;

import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.HelperBudgets;
import dev.refloat.core.read.KeepsRecord;
import dev.refloat.core.read.Lists;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.core.read.TransferProgress;
import dev.refloat.kube.Api;
import dev.refloat.task.HelperOwner;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a move reads.
 *
 * @param copyImage empty if the operator has none; absent for a user's command, which cannot know
 */
public record MoveReads(Optional<String> copyImage)
    implements Reads, KeepsRecord, TransferProgress {
  /** A PodDisruptionBudget would cover the copy pods. */
  record CopiesUnderBudget() {}

  @Override
  public void read(Reading reading) {
    Snapshot owners = reading.owners();
    Storage storage =
        new StorageObjects(reading.api(), owners, copyImage)
            .read(reading.pods(), reading.symptoms());
    reading.put(storage);
    reading.put(
        new LookalikeClaims.Found(
            new LookalikeClaims(reading.api(), owners).among(reading.claims(), reading.pods())));
    if (storage.record().isPresent()) {
      reading.requireFreshRead();
      if (HelperBudgets.cover(
          new Lists(reading.api(), owners.namespace()),
          owners
              .workload()
              .map(workload -> workload.options().helperPods())
              .orElse(HelperPodsSpec.NONE),
          Map.of(
              MoveKeys.COPY_FOR,
              HelperOwner.ofSet(owners.name()).label(),
              Keys.TASK,
              CopyPod.TASK))) {
        reading.put(new CopiesUnderBudget());
      }
      new MoveNodes(reading).read(storage, storage.record().get().plan());
    } else if (Storage.hasRequest(owners)) {
      reading.requireFreshRead();
      reading.requireStorageSupply();
    } else if (owners.workload().filter(Storage::concerns).isPresent()
        && owners
            .child()
            .flatMap(set -> set.meta().annotation(MoveKeys.EDITED_CLAIMS))
            .isPresent()) {
      // The next move may begin in this pass.
      reading.requireStorageSupply();
    }
  }

  @Override
  public boolean mayTakeAnyPod(Workload workload) {
    return Storage.concerns(workload);
  }

  @Override
  public String recordName(String set) {
    return MigrationRecord.name(set);
  }

  @Override
  public Optional<String> setOf(String recordName) {
    return MigrationRecord.setOf(recordName);
  }

  @Override
  public List<Line> read(Api api, Snapshot snapshot) {
    return CopyProgress.of(api, snapshot);
  }
}
