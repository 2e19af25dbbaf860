package dev.refloat.cli.inspect;

import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.VolumeSnapshot;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.PodTemplate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code --restore} would do. Its methods throw {@link IllegalStateException} with the cause
 * if it cannot be done.
 *
 * @param drops a line for each PVC that says what it would lose
 * @param needsForce why it takes {@code --force}
 */
public record RestorePlan(ClaimRequest request, List<String> drops, Optional<String> needsForce) {

  /**
   * A rollback that is in force has chosen already. Its template may count as good no more, since
   * it crashes on converted data.
   */
  public static Optional<PodTemplate> targetOfAbort(History history) {
    return history.context().desired().rolledBack().map(Fallback::template).or(history::lastGood);
  }

  /** For a return to that template, as the resource had it. */
  public static RestorePlan of(History history, PodTemplate target) {
    RolloutContext context = history.context();
    StatefulSet set =
        history
            .child()
            .flatMap(Child::asStatefulSet)
            .orElseThrow(() -> refusal(context, "only a StatefulSet has PVCs to restore"));
    List<VolumeSnapshot> all = snapshots(context);
    Replacements.whyNotNow(context)
        .ifPresent(
            why -> {
              throw refusal(context, why);
            });
    Tracking.Template template = digests(history, target);
    List<RestorePoint> points =
        context.snapshot().claimsOf(set).stream()
            .map(TemplatedClaim::pod)
            .distinct()
            .map(pod -> RestorePoint.of(context, set, pod, template))
            .toList();
    List<RestorePoint> chosen =
        points.stream().filter(point -> isDue(context, set, point, template, all)).toList();
    if (chosen.isEmpty()) {
      throw refusal(
          context,
          points.stream()
              .filter(point -> !point.snapshots().isEmpty())
              .flatMap(point -> point.obstacle().stream())
              .findFirst()
              .orElse(
                  "no pod has a usable VolumeSnapshot of that template. The command history shows"
                      + " whose data each has, and undo takes --to-revision"));
    }
    chosen.stream()
        .flatMap(point -> point.obstacle().stream())
        .findFirst()
        .ifPresent(
            why -> {
              throw refusal(context, why);
            });
    long last =
        all.stream()
            .filter(snapshot -> !snapshot.isPending())
            .mapToLong(snapshot -> snapshot.origin().number())
            .max()
            .orElse(0);
    return new RestorePlan(
        ClaimRequest.ofRestore(
            history.workload(),
            chosen.stream().flatMap(point -> point.entries().stream()).toList(),
            template,
            last),
        chosen.stream().flatMap(RestorePlan::drops).toList(),
        needsForce(context, set, chosen, template));
  }

  public static void requireSnapshots(History history) {
    List<VolumeSnapshot> unused = snapshots(history.context());
  }

  private static List<VolumeSnapshot> snapshots(RolloutContext context) {
    VolumeSnapshots read =
        VolumeSnapshots.of(context.snapshot())
            .orElseThrow(
                () ->
                    refusal(
                        context,
                        "its resource has no spec.storage.snapshots. If it had, put that back: its"
                            + " snapshots are still there"));
    read.unreadable()
        .ifPresent(
            why -> {
              throw refusal(context, why);
            });
    return read.all();
  }

  private static Tracking.Template digests(History history, PodTemplate target) {
    return new Tracking.Template(
        target.digest(),
        history.revisions().stream()
            .filter(revision -> history.askedFor(revision).equals(target))
            .reduce((older, newer) -> newer)
            .map(revision -> revision.template().storedDigest())
            .orElse(""));
  }

  /** A pod on another template must be restored. One that is back already is if it can be. */
  private static boolean isDue(
      RolloutContext context,
      StatefulSet set,
      RestorePoint point,
      Tracking.Template template,
      List<VolumeSnapshot> all) {
    Optional<Pod> pod = podOf(context, set, point);
    if (pod.filter(found -> !RestorePoint.runs(context, set, found, template)).isEmpty()) {
      return point.isComplete()
          && (!point.isOutdated()
              || pod.filter(found -> wentBackLately(context, found, point, all)).isPresent());
    }
    if (point.isOutdated()) {
      throw refusal(
          context,
          "pod " + point.pod() + " has no VolumeSnapshot from when it last left that template");
    }
    if (!RolloutPolicy.of(context, set).reaches(Ordinals.of(context, set), pod.get())) {
      throw refusal(context, "its update strategy keeps pod " + point.pod() + " from going back");
    }
    return true;
  }

  /** Whether the rollback that is in force took the pod back, and no earlier one. */
  private static boolean wentBackLately(
      RolloutContext context, Pod pod, RestorePoint point, List<VolumeSnapshot> all) {
    VolumeSnapshot newest = all.get(all.size() - 1);
    return context.desired().rolledBack().isPresent()
        && !pod.meta().created().isBefore(newest.meta().created())
        && point.snapshots().values().stream()
            .allMatch(
                snapshot -> snapshot.origin().forRevision().equals(newest.origin().forRevision()));
  }

  private static Optional<String> needsForce(
      RolloutContext context,
      StatefulSet set,
      List<RestorePoint> chosen,
      Tracking.Template template) {
    if (set.replicas() > 1) {
      return Optional.of(
          "it has "
              + set.replicas()
              + " replicas, and a member that goes back in time can corrupt the others");
    }
    return chosen.stream()
        .filter(
            point ->
                point.isOutdated()
                    || podOf(context, set, point)
                        .filter(
                            pod -> pod.ready() && RestorePoint.runs(context, set, pod, template))
                        .isPresent())
        .findFirst()
        .map(point -> "pod " + point.pod() + " has been Ready on that template since its snapshot");
  }

  private static Optional<Pod> podOf(RolloutContext context, StatefulSet set, RestorePoint point) {
    return context.snapshot().podsOf(set).stream()
        .filter(pod -> pod.name().equals(point.pod()))
        .findFirst();
  }

  private static Stream<String> drops(RestorePoint point) {
    return point.snapshots().values().stream()
        .filter(
            snapshot ->
                point.entries().stream()
                    .anyMatch(entry -> entry.snapshot().equals(snapshot.name())))
        .map(
            snapshot ->
                Text.line(
                    "pod %s: PVC %s goes back to VolumeSnapshot %s, which drops all writes since %s"
                        .formatted(
                            point.pod(),
                            snapshot.claim(),
                            snapshot.name(),
                            snapshot.cutAt().orElse(snapshot.meta().created()))));
  }

  private static IllegalStateException refusal(RolloutContext context, String why) {
    return new IllegalStateException(
        context.title() + " cannot be restored: " + why + ". Nothing was changed.");
  }
}
