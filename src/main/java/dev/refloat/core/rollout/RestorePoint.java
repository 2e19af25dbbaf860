package dev.refloat.core.rollout;

import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.VolumeSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The snapshots that would take one pod's PVCs back to when it last ran a template.
 *
 * @param snapshots by the PVC's name; it lacks a PVC that has none
 */
public record RestorePoint(
    String pod, List<TemplatedClaim> claims, Map<String, VolumeSnapshot> snapshots) {

  public static RestorePoint of(
      RolloutContext context, StatefulSet set, String pod, Tracking.Template template) {
    List<VolumeSnapshot> all = VolumeSnapshots.allOf(context.snapshot());
    List<TemplatedClaim> own =
        context.snapshot().claimsOf(set).stream().filter(claim -> claim.pod().equals(pod)).toList();
    List<VolumeSnapshot> fromTemplate =
        all.stream()
            .filter(snapshot -> snapshot.origin().pod().equals(pod) && snapshot.isFrom(template))
            .toList();
    // One of an earlier PVC is of no use, and is taken only so that it can be named.
    Optional<VolumeSnapshot> last =
        lastThatWorked(
                fromTemplate.stream()
                    .filter(
                        snapshot ->
                            own.stream()
                                .anyMatch(
                                    claim ->
                                        claim.meta().uid().equals(snapshot.origin().claimUid())))
                    .toList())
            .or(() -> lastThatWorked(fromTemplate));
    Map<String, VolumeSnapshot> snapshots = new TreeMap<>();
    all.stream()
        .filter(
            snapshot ->
                last.filter(newest -> newest.origin().podUid().equals(snapshot.origin().podUid()))
                    .isPresent())
        .forEach(snapshot -> snapshots.put(snapshot.claim(), snapshot));
    List<TemplatedClaim> claims =
        own.stream()
            .filter(claim -> last.stream().allMatch(newest -> newest.podHad(claim.meta().name())))
            .toList();
    return new RestorePoint(pod, claims, snapshots);
  }

  /**
   * A snapshot from when the pod last worked on the template. An earlier one lacks writes. A later
   * one has converted data, if the pod was rolled back onto that and then left again.
   */
  private static Optional<VolumeSnapshot> lastThatWorked(List<VolumeSnapshot> oldestFirst) {
    int first = oldestFirst.size();
    while (first > 0 && !oldestFirst.get(first - 1).isOutdated()) {
      first--;
    }
    return oldestFirst.stream()
        .skip(Math.max(0, Math.min(first, oldestFirst.size() - 1)))
        .findFirst();
  }

  /** Whether the pod runs that template, in this spelling or another. */
  public static boolean runs(
      RolloutContext context, StatefulSet set, Pod pod, Tracking.Template template) {
    return GoodTemplate.digestsOf(context, set, pod.revision())
        .filter(template::sameAs)
        .isPresent();
  }

  /** Whether each PVC has a snapshot of its own. They may not be ready to use yet. */
  public boolean isComplete() {
    return !claims.isEmpty() && claims.stream().allMatch(claim -> lack(claim).isEmpty());
  }

  /** Whether the pod has worked on that template again since. */
  public boolean isOutdated() {
    return snapshots.values().stream().anyMatch(VolumeSnapshot::isOutdated);
  }

  /** Why the pod cannot be restored now, as a clause. */
  public Optional<String> obstacle() {
    if (claims.isEmpty()) {
      return Optional.of("pod " + pod + " has no PVC");
    }
    return claims.stream()
        .flatMap(claim -> lack(claim).stream())
        .findFirst()
        .or(
            () ->
                snapshots.values().stream()
                    .flatMap(snapshot -> whyUnready(snapshot).stream())
                    .findFirst());
  }

  public static Optional<String> whyUnready(VolumeSnapshot snapshot) {
    return Optional.of(
            "VolumeSnapshot "
                + snapshot.name()
                + " is not ready to use"
                + snapshot.error().map(error -> " (" + error + ")").orElse(""))
        .filter(any -> !snapshot.readyToUse());
  }

  private Optional<String> lack(TemplatedClaim claim) {
    String name = claim.meta().name();
    VolumeSnapshot snapshot = snapshots.get(name);
    if (snapshot == null || snapshot.meta().deleting() || snapshot.isPending()) {
      return Optional.of("PVC " + name + " has no VolumeSnapshot from that template");
    }
    if (!snapshot.origin().claimUid().equals(claim.meta().uid())) {
      return Optional.of(
          "VolumeSnapshot "
              + snapshot.name()
              + " is of another PVC, which had the name "
              + name
              + " before");
    }
    return Optional.of("PVC " + name + " is being deleted").filter(any -> claim.meta().deleting());
  }

  /** Only if it is complete. */
  public List<ClaimRequest.Entry> entries() {
    return claims.stream()
        .flatMap(
            claim ->
                Stream.ofNullable(snapshots.get(claim.meta().name()))
                    .map(snapshot -> ClaimRequest.Entry.of(claim, snapshot.name())))
        .toList();
  }
}
