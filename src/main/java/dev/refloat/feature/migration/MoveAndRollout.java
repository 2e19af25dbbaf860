package dev.refloat.feature.migration;

import dev.refloat.api.StageTracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.StatefulSet;

/** What a move that is under way means for the set's rollout. */
public final class MoveAndRollout {
  private MoveAndRollout() {}

  /**
   * Whether a later edit goes to the pods first, as if no claim were to move. That is so while the
   * move is stalled, until every pod has that edit and has passed its stages.
   */
  public static boolean editGoesFirst(RolloutContext context, StatefulSet set) {
    Snapshot snapshot = context.snapshot();
    boolean later =
        Storage.of(snapshot)
            .record()
            .map(MigrationRecord::plan)
            .filter(plan -> plan.stalled() && !plan.release().equals(MigrationPlan.releaseOf(set)))
            .isPresent();
    if (!later) {
      return false;
    }
    int partition = set.lastApplied().strategy().partition();
    long arrived =
        snapshot.podsOf(set).stream()
            .filter(
                pod ->
                    snapshot.ordinal(pod.name()).stream()
                        .anyMatch(at -> set.wants(at) && at - set.firstOrdinal() >= partition))
            .filter(pod -> set.hasUpdateRevision(pod) && pod.subdomain().equals(set.serviceName()))
            .filter(pod -> pod.available(set.minReady(), context.now()))
            .count();
    return arrived < set.replicas() - partition
        || snapshot
            .workload()
            .map(workload -> workload.status().tracking().stages())
            .filter(StageTracking::staged)
            .isPresent();
  }

  /** A copy takes as long as its data asks, and says by itself when it fails. */
  public static boolean stopsDeadline(RolloutContext context, StatefulSet set) {
    Storage storage = Storage.of(context.snapshot());
    boolean copying =
        storage.copies().stream().anyMatch(run -> !run.ended())
            || storage.pods().stream()
                .anyMatch(pod -> MoveWrites.isHeld(pod) && pod.meta().deleting());
    return storage
        .record()
        .map(MigrationRecord::plan)
        .filter(plan -> !editGoesFirst(context, set))
        .filter(
            plan ->
                switch (plan.phase()) {
                  case Filling -> copying;
                  case Copied -> copying || plan.stalled();
                  case Retiring -> false;
                  case Copying, Swapping, Undoing -> true;
                })
        .isPresent();
  }
}
