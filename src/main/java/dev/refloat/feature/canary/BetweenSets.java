package dev.refloat.feature.canary;

import dev.refloat.api.Keys;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.RecreateRecord;

/**
 * The part of a StatefulSet's recreate before the new set has its own template and all pods that
 * run. The record may stay much longer, for a pod that is terminating.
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
