package dev.refloat.feature.migration;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.VolumeSnapshot;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Notes on a PVC which pod was the first to get it after its snapshot. Nothing in Kubernetes
 * remembers a pod that is gone, and one that was Ready may have come and gone.
 *
 * <ol>
 *   <li>Just before the old pod is let go, the PVC gets the snapshot's name and the time.
 *   <li>If a successor is seen within {@link #IN_SIGHT} of that, its UID takes the place of the
 *       time.
 * </ol>
 *
 * <p>After a longer gap, as when the operator was down, the PVC has no first pod.
 */
public final class FirstPods implements Phase {
  /** Less than a pod needs to start, be Ready, stop and be replaced, and an operator to restart. */
  private static final Duration IN_SIGHT = Duration.ofSeconds(5);

  static boolean isFirstSince(RestorePoint point, Pod pod) {
    return point.claims().stream()
        .allMatch(
            claim ->
                Optional.ofNullable(point.snapshots().get(claim.meta().name()))
                    .flatMap(snapshot -> noted(claim, snapshot))
                    .equals(Optional.of(pod.meta().uid())));
  }

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    Optional<StatefulSet> set = context.snapshot().statefulSet();
    if (set.isEmpty()
        || context
            .ifResource()
            .filter(
                desired -> NeverReadyPods.areRestored(desired.workload()) && !desired.suspended())
            .isEmpty()) {
      return Optional.empty();
    }
    List<VolumeSnapshot> all = VolumeSnapshots.allOf(context.snapshot());
    Map<Meta, MetadataChange> notes = new LinkedHashMap<>();
    for (TemplatedClaim claim : context.snapshot().claimsOf(set.get())) {
      all.stream()
          .filter(snapshot -> snapshot.origin().claimUid().equals(claim.meta().uid()))
          .max(VolumeSnapshot.OLDEST_FIRST)
          .filter(
              last ->
                  all.stream()
                      .filter(snapshot -> snapshot.origin().podUid().equals(last.origin().podUid()))
                      .allMatch(VolumeSnapshot::isCut))
          .flatMap(last -> news(context, claim, last).map(news -> last.name() + " " + news))
          .ifPresent(
              note ->
                  notes.put(
                      claim.meta(),
                      MetadataChange.ofAnnotation(MoveKeys.FIRST_POD, Optional.of(note))));
    }
    Action.Write write = Writes.labelClaims(notes);
    return notes.isEmpty() || context.refusal(write).isPresent()
        ? Optional.empty()
        : Optional.of(
            new Act(write, Reason.RollingOut.saying(context.title() + " is rolling out.")));
  }

  private static Optional<String> news(
      RolloutContext context, TemplatedClaim claim, VolumeSnapshot snapshot) {
    Optional<Pod> pod =
        context.snapshot().pods().stream()
            .filter(each -> each.name().equals(claim.pod()))
            .findFirst();
    if (pod.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> noted = noted(claim, snapshot);
    String uid = pod.get().meta().uid();
    if (uid.equals(snapshot.origin().podUid())) {
      return Optional.of(context.now().toString()).filter(any -> noted.isEmpty());
    }
    return noted
        .flatMap(FirstPods::time)
        .filter(
            left -> !context.now().isBefore(left) && !context.now().isAfter(left.plus(IN_SIGHT)))
        .map(any -> uid);
  }

  private static Optional<String> noted(TemplatedClaim claim, VolumeSnapshot snapshot) {
    String prefix = snapshot.name() + " ";
    return claim
        .meta()
        .annotation(MoveKeys.FIRST_POD)
        .filter(note -> note.startsWith(prefix))
        .map(note -> note.substring(prefix.length()));
  }

  private static Optional<Instant> time(String text) {
    try {
      return Optional.of(Instant.parse(text));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
