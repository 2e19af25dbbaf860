package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One pod's PVCs that are to be restored or reseeded.
 *
 * @param id that of the user's request; empty under {@code restoreOnRollback}
 */
record Replacement(ClaimSource source, String pod, String id, List<ClaimRequest.Entry> claims) {

  /** A pod has one at most. What a user has asked for comes first. */
  static List<Replacement> all(RolloutContext context) {
    ClaimRequests requests = new ClaimRequests(context);
    if (context.ifResource().isEmpty() || requests.set().isEmpty()) {
      return List.of();
    }
    StatefulSet set = requests.set().get();
    return context.once(
        Replacement.class,
        set,
        () -> {
          Map<String, Replacement> byPod = new LinkedHashMap<>();
          Stream.of(
                  requests.restore().stream()
                      .flatMap(request -> named(requests, request, ClaimSource.Snapshot)),
                  requests.restore().stream().flatMap(request -> late(context, set, request)),
                  requests.reseed().stream()
                      .flatMap(request -> named(requests, request, ClaimSource.Empty)),
                  new NeverReadyPods(context, set).toRestore())
              .flatMap(some -> some)
              .forEach(replacement -> byPod.putIfAbsent(replacement.pod(), replacement));
          return List.copyOf(byPod.values());
        });
  }

  static Optional<Replacement> of(RolloutContext context, String pod) {
    return all(context).stream().filter(replacement -> replacement.pod().equals(pod)).findFirst();
  }

  private static Stream<Replacement> named(
      ClaimRequests requests, ClaimRequest request, ClaimSource source) {
    return requests.openPods(request).stream()
        .map(pod -> new Replacement(source, pod, request.id(), request.claimsOf(pod)));
  }

  /** The pods that the release took between the command's read and its write. */
  private static Stream<Replacement> late(
      RolloutContext context, StatefulSet set, ClaimRequest request) {
    return context.snapshot().podsOf(set).stream()
        .filter(pod -> !RestorePoint.runs(context, set, pod, request.template()))
        .map(pod -> RestorePoint.of(context, set, pod.name(), request.template()))
        .filter(
            point ->
                point.isComplete()
                    && point.snapshots().values().stream()
                        .allMatch(snapshot -> snapshot.origin().number() > request.lastSnapshot()))
        .map(
            point ->
                new Replacement(ClaimSource.Snapshot, point.pod(), request.id(), point.entries()));
  }

  boolean isRestore() {
    return source == ClaimSource.Snapshot;
  }

  boolean isRequested() {
    return !id.isEmpty();
  }

  List<TemplatedClaim> claimsIn(RolloutContext context, StatefulSet set) {
    return context.snapshot().claimsOf(set).stream()
        .filter(claim -> entryOf(claim).isPresent())
        .toList();
  }

  /** Empty for a reseed. */
  String snapshotOf(TemplatedClaim claim) {
    return entryOf(claim).orElseThrow().snapshot();
  }

  private Optional<ClaimRequest.Entry> entryOf(TemplatedClaim claim) {
    return claims.stream().filter(entry -> entry.uid().equals(claim.meta().uid())).findFirst();
  }

  /** Whether the plan was made for this very request. */
  boolean isPlannedIn(MigrationPlan plan) {
    return plan.from() == source && plan.pod().equals(pod) && plan.retry().equals(id);
  }

  /** Adds how to do without it. */
  String withWayOut(RolloutContext context, String words) {
    return words + ". " + wayOut(context);
  }

  private String wayOut(RolloutContext context) {
    String namespace = context.snapshot().namespace();
    if (!isRestore()) {
      return "To withdraw it: kubectl refloat reseed --cancel -n " + namespace + " " + pod;
    }
    return isRequested()
        ? "To go back on the data as it is: kubectl -n %s annotate sts %s %s-"
            .formatted(namespace, context.snapshot().name(), Keys.RESTORE)
        : "To go back on the data as it is, turn spec.storage.snapshots.restoreOnRollback off";
  }
}
