package dev.refloat.feature.snapshots;

import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.WhenIdle;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Marks the snapshots whose pod has since worked on the template that they are from. They lack its
 * writes, so a restore passes them over and {@link Retention} may delete them.
 *
 * <p>To be Ready is not enough. A pod that was rolled back onto converted data may be Ready between
 * its crashes, and then its first snapshot is the only one that the template can read.
 */
public final class MarkOutdated implements WhenIdle {
  /** No watch tells that a pod has been Ready for long enough. */
  private static final Pace UNTIL_STEADY = Pace.steady(Duration.ofSeconds(10));

  @Override
  public Optional<Outcome> whenIdle(RolloutContext context, Assessment idle) {
    Optional<StatefulSet> set = TakeSnapshots.setToTidy(context);
    if (set.isEmpty() || VolumeSnapshots.allOf(context.snapshot()).isEmpty()) {
      return Optional.empty();
    }
    boolean dueSoon = false;
    for (Pod pod : context.snapshot().podsOf(set.get())) {
      Optional<Action.Write> mark =
          marks(context, set.get(), pod, "true")
              .filter(write -> pod.ready() && context.refusal(write).isEmpty())
              .findFirst();
      if (mark.isPresent() && pod.available(Pod.STEADY, context.now())) {
        return Optional.of(new Act(mark.get(), idle.status()));
      }
      dueSoon |= mark.isPresent();
    }
    return dueSoon && idle.pace().isEmpty()
        ? Optional.of(idle.at(UNTIL_STEADY).outcome())
        : Optional.empty();
  }

  /**
   * For a pod that has ended. Nobody may have seen it run, so its last status must tell. A short
   * run with no crash counts too: else a restore would drop the writes of a pod that a quick second
   * release has overtaken. But that pod may have been about to crash, so the snapshot is kept.
   */
  static Stream<Action.Write> marksAfterEnd(RolloutContext context, StatefulSet set, Pod pod) {
    boolean worked = pod.started() && !pod.neverReady() && !pod.endedInCrashLoop();
    return worked ? marks(context, set, pod, VolumeSnapshot.UNCONFIRMED) : Stream.empty();
  }

  /** For the snapshots that earlier pods of that name left on this pod's template. */
  private static Stream<Action.Write> marks(
      RolloutContext context, StatefulSet set, Pod pod, String how) {
    return VolumeSnapshots.allOf(context.snapshot()).stream()
        .filter(
            snapshot ->
                snapshot.origin().pod().equals(pod.name())
                    && !snapshot.origin().podUid().equals(pod.meta().uid())
                    && !snapshot.isOutdated()
                    && !snapshot.meta().deleting()
                    && RestorePoint.runs(context, set, pod, snapshot.origin().fromTemplate()))
        .map(
            snapshot ->
                SnapshotWrites.annotate(snapshot, VolumeSnapshot.OUTDATED, Optional.of(how)));
  }
}
