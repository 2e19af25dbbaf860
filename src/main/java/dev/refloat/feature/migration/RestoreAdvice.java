package dev.refloat.feature.migration;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/**
 * Names the restore, if a pod that has gone back fails and has snapshots from before the release.
 */
public final class RestoreAdvice implements Reports {
  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage now) {
    if (context.ifResource().isEmpty()
        || VolumeSnapshots.of(context.snapshot()).isEmpty()
        || Storage.of(context.snapshot()).record().isPresent()) {
      return now;
    }
    return context
        .snapshot()
        .statefulSet()
        .filter(set -> set.observed() && Replacement.all(context).isEmpty())
        .flatMap(set -> advice(context, set))
        .map(now::followedBy)
        .orElse(now);
  }

  private static Optional<String> advice(RolloutContext context, StatefulSet set) {
    return context.snapshot().podsOf(set).stream()
        .filter(
            pod ->
                set.hasUpdateRevision(pod)
                    && (pod.fails()
                        || (pod.stays()
                            && pod.unreadyFor(context.options().stuckAfter(), context.now()))))
        .map(pod -> RestorePoint.of(context, set, pod.name(), set.digests()))
        .filter(
            point ->
                point.isComplete()
                    && (!point.isOutdated() || context.desired().rolledBack().isPresent()))
        .findFirst()
        .flatMap(
            point ->
                verb(context, set)
                    .map(
                        verb ->
                            "The release may have converted the data of pod "
                                + point.pod()
                                + ". To drop what was written since its snapshots: "
                                + context.command(
                                    verb
                                        + " --restore"
                                        + (set.replicas() > 1 || point.isOutdated()
                                            ? " --force"
                                            : ""))));
  }

  private static Optional<String> verb(RolloutContext context, StatefulSet set) {
    if (context.desired().rolledBack().isPresent()
        || context.workload().status().tracking().isGood(set.digests())) {
      return Optional.of("abort");
    }
    return context.snapshot().historyOf(set).stream()
        .filter(revision -> revision.meta().name().equals(set.updateRevision()))
        .findFirst()
        .map(revision -> "undo --to-revision " + revision.number());
  }
}
