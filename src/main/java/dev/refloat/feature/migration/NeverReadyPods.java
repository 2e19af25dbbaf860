package dev.refloat.feature.migration;

import dev.refloat.api.SnapshotsSpec;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.PodTemplate;
import java.util.stream.Stream;

/**
 * Finds the pods that {@code restoreOnRollback} restores. It takes two proofs, and with either
 * missing there is no restore: the pod's own status shows that it was never Ready, and {@link
 * FirstPods} has seen that no other pod had its PVCs since their snapshots.
 */
record NeverReadyPods(RolloutContext context, StatefulSet set) {

  static boolean areRestored(Workload workload) {
    return workload
        .options()
        .storage()
        .snapshots()
        .filter(SnapshotsSpec::restoreOnRollback)
        .isPresent();
  }

  Stream<Replacement> toRestore() {
    if (!areRestored(context.workload())) {
      return Stream.empty();
    }
    PodTemplate asked = context.desired().asked().template();
    Tracking.Template template =
        set.lastApplied().template().equals(asked)
            ? set.digests()
            : new Tracking.Template(asked.digest(), "");
    // A pod in which no container has started has changed no data.
    return context.snapshot().podsOf(set).stream()
        .filter(
            pod ->
                pod.neverReady()
                    && pod.started()
                    && !RestorePoint.runs(context, set, pod, template))
        .flatMap(
            pod ->
                Stream.of(RestorePoint.of(context, set, pod.name(), template))
                    .filter(
                        point ->
                            point.isComplete()
                                && !point.isOutdated()
                                && FirstPods.isFirstSince(point, pod)))
        .map(point -> new Replacement(ClaimSource.Snapshot, point.pod(), "", point.entries()));
  }
}
