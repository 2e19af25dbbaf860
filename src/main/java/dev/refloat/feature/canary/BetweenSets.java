package dev.refloat.feature.canary;

import dev.refloat.api.Keys;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.RecreateRecord;

/**
 * A recreate, until the new StatefulSet has its real template and owns every pod that is not
 * terminating. The record may stay much longer. For a Deployment it is the whole recreate.
 */
final class BetweenSets {
  private BetweenSets() {}

  static boolean isSo(Snapshot snapshot) {
    return snapshot.record().filter(record -> !hasTakenOver(snapshot, record)).isPresent();
  }

  private static boolean hasTakenOver(Snapshot snapshot, RecreateRecord record) {
    return snapshot
            .statefulSet()
            .filter(
                set ->
                    !set.uid().equals(record.plan().oldUid())
                        && set.meta().annotation(Keys.INTERIM).isEmpty())
            .isPresent()
        && snapshot.pods().stream()
            .noneMatch(pod -> !pod.meta().deleting() && pod.meta().controlledBy(record.uid()));
  }
}
