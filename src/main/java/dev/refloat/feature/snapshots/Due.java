package dev.refloat.feature.snapshots;

import dev.refloat.api.Keys;
import dev.refloat.api.SnapshotsSpec;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;

/** Which pods and PVCs are to be snapshotted. */
final class Due {
  private Due() {}

  /** Empty also if the resource is gone. */
  static Optional<SnapshotsSpec> spec(RolloutContext context) {
    return context
        .ifResource()
        .flatMap(desired -> desired.workload().options().storage().snapshots());
  }

  /** Whether the gate takes that pod down for a release. */
  static boolean isFor(Candidate candidate, SetRollout rollout) {
    Cause cause = candidate.cause();
    return cause.comesBack()
        && !cause.keepsPod()
        && !cause.drains()
        && !cause.isRequested()
        && isFor(candidate.pod(), rollout);
  }

  /** Whether a release would reach the pod's data if its successor had the set's template. */
  static boolean isFor(Pod pod, SetRollout rollout) {
    return releaseWouldReachData(pod, rollout) && !getsOtherVolumes(pod, rollout.context());
  }

  /**
   * Whether the pod goes for a reseed, the one cause that keeps its template, and would need a
   * snapshot if the user withdrew that while the pod stops.
   */
  static boolean isForWithdrawnReseed(Candidate candidate, SetRollout rollout) {
    return candidate.cause().keepsTemplate() && releaseWouldReachData(candidate.pod(), rollout);
  }

  private static boolean releaseWouldReachData(Pod pod, SetRollout rollout) {
    RolloutContext context = rollout.context();
    return spec(context).isPresent()
        && !rollout.onWantedRevision(pod)
        && !rollout.rollsBack()
        && !claimsOf(pod, context.snapshot().claims()).isEmpty()
        && !isRestartOrRevert(pod, rollout);
  }

  /**
   * A restore or a reseed keeps its volumes as they are, and a snapshot would keep their PVCs from
   * being deleted. But until the pod is held for that, it may be lost or go for the release.
   */
  private static boolean getsOtherVolumes(Pod pod, RolloutContext context) {
    return new ClaimRequests(context).pods().contains(pod.name())
        && pod.meta().finalizers().contains(Keys.MIGRATION);
  }

  /** A revert to the last good template must work also if it is the snapshots that fail. */
  private static boolean isRestartOrRevert(Pod pod, SetRollout rollout) {
    StatefulSet set = rollout.set();
    return rollout.workload().status().tracking().isGood(set.digests())
        || GoodTemplate.digestsOf(rollout.context(), set, pod.revision())
            .filter(had -> had.stored().equals(set.digests().stored()))
            .isPresent();
  }

  /**
   * The pod's own PVCs, from claim templates. One that is not bound has no data, and Kubernetes
   * takes no snapshot of one that is being deleted.
   */
  static List<Claim> claimsOf(Pod pod, List<Claim> claims) {
    List<String> own =
        pod.claimOfVolume().keySet().stream()
            .filter(pod::hasClaimOf)
            .map(pod.claimOfVolume()::get)
            .toList();
    return claims.stream()
        .filter(
            claim -> own.contains(claim.meta().name()) && claim.bound() && !claim.meta().deleting())
        .toList();
  }
}
