package dev.refloat.feature.snapshots;

import dev.refloat.api.Tracking;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.WhenIdle;
import dev.refloat.core.Writes;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Deletes the snapshots that are no longer to be kept. It uses only passes that have nothing else
 * to do.
 */
public final class Retention implements WhenIdle {
  @Override
  public Optional<Outcome> whenIdle(RolloutContext context, Assessment idle) {
    return TakeSnapshots.setToTidy(context)
        .flatMap(
            set ->
                writes(context, set).filter(write -> context.refusal(write).isEmpty()).findFirst())
        .map(write -> new Act(write, idle.status()));
  }

  private static Stream<Action.Write> writes(RolloutContext context, StatefulSet set) {
    List<VolumeSnapshot> all =
        VolumeSnapshots.allOf(context.snapshot()).stream()
            .filter(snapshot -> !snapshot.meta().deleting())
            .toList();
    Stream<Action.Write> deletes =
        Stream.concat(
                abandoned(context, all),
                Due.spec(context).stream()
                    .flatMap(
                        spec ->
                            expired(
                                all,
                                spec.keep(),
                                context.workload().status().tracking().wayBack())))
            .filter(snapshot -> !new ClaimRequests(context).needs(snapshot))
            .map(SnapshotWrites::delete);
    boolean noteIsOver =
        set.meta().annotation(FailedSnapshot.KEY).isPresent()
            && FailedSnapshot.inForce(context, set).isEmpty();
    return noteIsOver
        ? Stream.concat(
            deletes, Stream.of(Writes.annotate(set, FailedSnapshot.KEY, Optional.empty())))
        : deletes;
  }

  /**
   * Those whose pod was let go by hand before the cut. They would get the successor's writes, and
   * keep their PVC from being deleted.
   */
  private static Stream<VolumeSnapshot> abandoned(
      RolloutContext context, List<VolumeSnapshot> all) {
    List<String> held =
        SnapshotHold.heldPods(context.snapshot()).stream().map(pod -> pod.meta().uid()).toList();
    return all.stream()
        .filter(
            snapshot ->
                snapshot.isPending()
                    && !snapshot.isCut()
                    && !held.contains(snapshot.origin().podUid()));
  }

  /**
   * A release pushes an older one out only once it has a snapshot that can be used. While no
   * template is known to be good, as after status was lost, any snapshot may be the way back.
   */
  private static Stream<VolumeSnapshot> expired(
      List<VolumeSnapshot> all, int keep, Optional<Tracking.Template> good) {
    List<VolumeSnapshot> newestFirst =
        all.stream().sorted(VolumeSnapshot.OLDEST_FIRST.reversed()).toList();
    Set<String> kept = new HashSet<>();
    Set<String> usable = new HashSet<>();
    for (VolumeSnapshot snapshot : newestFirst) {
      if (usable.size() < keep) {
        kept.add(snapshot.origin().forRevision());
        if (snapshot.readyToUse() && !snapshot.isPending()) {
          usable.add(snapshot.origin().forRevision());
        }
      }
    }
    return good.stream()
        .flatMap(
            template ->
                all.stream()
                    .filter(
                        snapshot ->
                            !kept.contains(snapshot.origin().forRevision())
                                && !isWayBack(snapshot, template, newestFirst)));
  }

  /**
   * A pod that was rolled back onto converted data leaves the good template a second time. Then
   * only its first snapshot has data that this template can read, and that one is not outdated.
   */
  private static boolean isWayBack(
      VolumeSnapshot snapshot, Tracking.Template good, List<VolumeSnapshot> newestFirst) {
    if (!snapshot.isFrom(good)) {
      return false;
    }
    return !snapshot.isOutdated()
        || snapshot.mayStillBeNeeded()
        || newestFirst.stream()
            .filter(other -> other.claim().equals(snapshot.claim()) && other.isFrom(good))
            .findFirst()
            .orElseThrow()
            .equals(snapshot);
  }
}
