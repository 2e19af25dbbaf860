package dev.refloat.feature.snapshots;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.SnapshotsSpec;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod that has ended, and whose successor waits for its snapshots. */
record HeldPod(RolloutContext context, Pod pod) {
  static final Duration TIME_TO_CUT = Duration.ofMinutes(2);

  /** Annotation on the pod: when its snapshots were first asked for. */
  private static final String SINCE = Keys.PREFIX + "snapshot-since";

  /**
   * Another pod may keep the volume mounted, and no node reports a volume that needs no attaching.
   * A lost node reports nothing at all. By this time Linux has written all data back by itself,
   * which takes it up to 35 s.
   */
  private static final Duration TIME_TO_UNMOUNT = Duration.ofSeconds(40);

  static List<HeldPod> allOf(RolloutContext context) {
    return SnapshotHold.endedPods(context.snapshot()).stream()
        .map(pod -> new HeldPod(context, pod))
        .toList();
  }

  static Optional<Instant> since(Pod pod) {
    try {
      return pod.meta().annotation(SINCE).map(Instant::parse);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  List<Claim> claims() {
    return Due.claimsOf(pod, context.snapshot().claims());
  }

  List<VolumeSnapshot> snapshots() {
    return VolumeSnapshots.allOf(context.snapshot()).stream()
        .filter(
            snapshot ->
                snapshot.origin().podUid().equals(pod.meta().uid()) && !snapshot.meta().deleting())
        .toList();
  }

  /** The PVCs for which no snapshot has been asked. */
  List<Claim> lacking() {
    return claims().stream()
        .filter(
            claim ->
                snapshots().stream()
                    .noneMatch(snapshot -> snapshot.claim().equals(claim.meta().name())))
        .toList();
  }

  boolean isCut() {
    return lacking().isEmpty() && snapshots().stream().allMatch(VolumeSnapshot::isCut);
  }

  /**
   * Whether the volumes have its last write. A snapshot lacks what is only in the node's memory.
   */
  boolean isUnmounted() {
    boolean reported =
        pod.stopped()
            && context
                .snapshot()
                .facts()
                .ofFeatures()
                .get(SnapshotReads.StillMounted.class)
                .filter(mounted -> !mounted.pods().contains(pod.meta().uid()))
                .isPresent();
    return reported
        || since(pod).isPresent()
        || !context.now().isBefore(pod.stoppedAt().plus(TIME_TO_UNMOUNT));
  }

  /**
   * Whether a partition that was raised for another pod would bring this one back on an older
   * template than it had. The gate then gets a pass first, and takes that partition away.
   */
  boolean wouldReturnOlder(StatefulSet set) {
    long index = Ordinals.of(context, set).index(pod);
    return set.strategy().rolling()
        && index < Math.min(set.strategy().partition(), set.replicas())
        && index >= RolloutPolicy.of(context, set).partition()
        && !set.hasOneRevision()
        && context.snapshot().podsOf(set).contains(pod)
        && numberOf(pod.revision()) > numberOf(set.currentRevision())
        && pod.meta().finalizers().size() == 1
        && !context.desired().suspended();
  }

  boolean isOverdue() {
    return since(pod).filter(start -> !context.now().isBefore(start.plus(TIME_TO_CUT))).isPresent();
  }

  /**
   * The time goes on the pod first, so that it also runs while the server fails every request for a
   * snapshot. Empty while a class is not known.
   */
  Optional<Action.Write> create(StatefulSet set, SnapshotsSpec spec) {
    List<Action.Write> writes = new ArrayList<>();
    if (since(pod).isEmpty()) {
      writes.add(noting(Optional.of(context.now().toString())));
    }
    MarkOutdated.marksAfterEnd(context, set, pod).forEach(writes::add);
    for (Claim claim : lacking()) {
      Optional<Action.Write> create = SnapshotWrites.create(context, set, pod, claim, spec);
      if (create.isEmpty()) {
        return Optional.empty();
      }
      writes.add(create.get());
    }
    return Optional.of(new Action.Batch(writes, true));
  }

  /** Says on each snapshot that no successor has written to it, and only then lets the pod go. */
  Action.Write finish() {
    Stream<Action.Write> confirm =
        snapshots().stream()
            .filter(VolumeSnapshot::isPending)
            .map(
                snapshot ->
                    SnapshotWrites.annotate(snapshot, VolumeSnapshot.PENDING, Optional.empty()));
    return new Action.Batch(
        Stream.concat(
                confirm,
                Stream.of(
                    Writes.patchMetadata(
                        ApiType.POD, pod.meta(), SnapshotHold.HOLD.letGo(pod.meta()))))
            .toList(),
        true);
  }

  /**
   * Deletes what was begun, since some of a pod's PVCs are no use without the others. Empty if
   * nothing is left, or the server refuses: that must not keep the pod down.
   */
  Optional<Action.Write> discard() {
    Stream<Action.Write> deletes =
        snapshots().stream().filter(VolumeSnapshot::isPending).map(SnapshotWrites::delete);
    List<Action.Write> writes =
        Stream.concat(deletes, since(pod).map(any -> noting(Optional.empty())).stream()).toList();
    Action.Write all = new Action.Batch(writes, true);
    return writes.isEmpty() || context.refusal(all).isPresent()
        ? Optional.empty()
        : Optional.of(all);
  }

  StatusMessage status() {
    String waitsFor =
        !isUnmounted() ? "its volumes to be unmounted" : "its VolumeSnapshots to be cut";
    return Reason.Snapshotting.saying(
        "Pod "
            + pod.name()
            + " of "
            + context.title()
            + " has stopped, and waits for "
            + waitsFor
            + error().map(words -> " (the driver says: " + words + ")").orElse("") + ".");
  }

  Optional<String> error() {
    return snapshots().stream()
        .filter(snapshot -> !snapshot.isCut())
        .flatMap(snapshot -> snapshot.error().stream())
        .findFirst();
  }

  private long numberOf(String revision) {
    return context.snapshot().history().stream()
        .filter(each -> each.meta().name().equals(revision))
        .mapToLong(Revision::number)
        .findFirst()
        .orElse(0);
  }

  private Action.Write noting(Optional<String> since) {
    return Writes.patchMetadata(
        ApiType.POD, pod.meta(), MetadataChange.ofAnnotation(SINCE, since).patch());
  }
}
