package dev.refloat.feature.snapshots;

import dev.refloat.api.Keys;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.core.Previews;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.status.Reports;
import dev.refloat.core.status.TrackingUpdate;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the pods that have come on a release with no snapshot, and the guard for {@code plan}. */
public final class SnapshotReport implements Reports, Previews {
  @Override
  public List<String> guards(RefloatSpec options) {
    return options.storage().snapshots().isPresent() ? List.of("storage.snapshots") : List.of();
  }

  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set) || !set.observed() || Due.spec(context).isEmpty()) {
      return Stream.empty();
    }
    Optional<FailedSnapshot> failed = FailedSnapshot.inForce(context, set);
    List<String> pods =
        context.snapshot().podsOf(set).stream()
            .filter(
                pod ->
                    set.hasUpdateRevision(pod)
                        && (failed.filter(note -> note.pod().equals(pod.name())).isPresent()
                            || lacksSnapshot(context, set, pod)))
            .map(Pod::name)
            .toList();
    if (pods.isEmpty()) {
      return Stream.empty();
    }
    return Stream.of(
        Warning.Cause.NotSnapshotted.saying(
            "The pods "
                + pods
                + " of "
                + context.title()
                + " have come on revision "
                + set.updateRevision()
                + " with no snapshot, so a rollback cannot bring their data back."
                + failed
                    .map(
                        note ->
                            " The snapshot of pod "
                                + note.pod()
                                + " has failed: "
                                + note.cause()
                                + ".")
                    .orElse("")));
  }

  /** Only until the release is good, and only for data that is older than the release. */
  private static boolean lacksSnapshot(RolloutContext context, StatefulSet set, Pod pod) {
    Tracking tracking = context.workload().status().tracking();
    Optional<Tracking.Template> good = tracking.wayBack();
    if (good.isEmpty()
        || tracking.isGood(set.digests())
        || context.desired().goesBackToGood(set)
        || pod.meta().annotation(Keys.RESIZED).isPresent()) {
      return false;
    }
    Instant start = TrackingUpdate.rolloutStart(context, context.workload(), set);
    List<VolumeSnapshot> usable =
        VolumeSnapshots.allOf(context.snapshot()).stream()
            .filter(
                snapshot ->
                    !snapshot.isPending() && !snapshot.isOutdated() && !snapshot.meta().deleting())
            .filter(
                snapshot ->
                    snapshot.isFrom(good.get())
                        || snapshot.origin().forRevision().equals(set.updateRevision()))
            .toList();
    return Due.claimsOf(pod, context.snapshot().claims()).stream()
        .filter(claim -> claim.meta().created().isBefore(start))
        .filter(
            claim ->
                usable.stream()
                    .filter(snapshot -> snapshot.origin().pod().equals(pod.name()))
                    .allMatch(snapshot -> snapshot.podHad(claim.meta().name())))
        .anyMatch(
            claim ->
                usable.stream()
                    .noneMatch(snapshot -> snapshot.claim().equals(claim.meta().name())));
  }
}
