package dev.refloat.gate;

import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.status.Progress;
import dev.refloat.workload.Child;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;

/**
 * Plans for a native workload that has no resource. The object stands in for one, so that the same
 * rules decide; the only action that may come of it is the delete of a stuck pod.
 */
public final class Unmanaged {
  private Unmanaged() {}

  /** For a snapshot whose workload came from {@link Child#standIn}. */
  public static Outcome next(RolloutContext context) {
    Rollout rollout = Rollout.unmanaged(context, context.snapshot().child().orElseThrow());
    return StuckPods.free(rollout).orElseGet(() -> rollout.progress().outcome());
  }

  /**
   * Describes the workload for a caller that only reports. It makes no dry run and frees no pod.
   */
  public static StatusMessage status(RolloutContext context) {
    Child child = context.snapshot().child().orElseThrow();
    return StuckPods.describe(context, child).orElseGet(() -> Progress.of(context, child).status());
  }

  /**
   * Takes the creation time of the update revision as the start of the rollout, for a caller that
   * did not see it start.
   */
  public static Snapshot rememberingRevision(Snapshot snapshot) {
    Child child = snapshot.child().orElseThrow();
    Tracking.Rollout rollout =
        snapshot.historyOf(child).stream()
            .map(Revision::meta)
            .filter(
                revision ->
                    child instanceof StatefulSet set
                        && revision.name().equals(set.updateRevision()))
            .findFirst()
            .map(revision -> new Tracking.Rollout(revision.name(), revision.created().toString()))
            .orElse(null);
    return snapshot.with(child.standIn(WorkloadStatus.NONE.with(Tracking.ofRollout(rollout))));
  }
}
