package dev.refloat.feature.recovery;

import dev.refloat.api.Reason;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Manifest;
import java.util.List;

/**
 * An OrderedReady controller removes an unready pod only if it is the lowest such, and else waits
 * for ever.
 */
public final class UnreadySurplus implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.ordinals().allSurplus().stream()
        .filter(pod -> !rollout.set().parallel() && !pod.ready() && !pod.meta().deleting())
        .filter(pod -> stillUnwanted(rollout, pod) && claimsFollowPolicy(rollout, pod))
        .toList();
  }

  /** The resource may have taken the scale-down back in an edit that has yet to reach the set. */
  private static boolean stillUnwanted(SetRollout rollout, Pod pod) {
    Manifest wanted = rollout.desired().wanted();
    long index =
        rollout.ordinals().index(pod) + rollout.set().firstOrdinal() - wanted.firstOrdinal();
    boolean sameTerms =
        rollout.context().snapshot().unmanaged()
            || wanted.scaleDownTerms().equals(rollout.set().lastApplied().scaleDownTerms());
    return sameTerms && (index < 0 || index >= wanted.replicas().orElse(rollout.set().replicas()));
  }

  /** Under whenScaled: Delete the controller first makes the pod its claims' owner. */
  private static boolean claimsFollowPolicy(SetRollout rollout, Pod pod) {
    List<String> templated = rollout.templatedClaimsOf(pod);
    return !rollout.set().deletesScaledClaims()
        || rollout.claimsOf(pod).stream()
            .map(Claim::meta)
            .allMatch(
                claim ->
                    !templated.contains(claim.name())
                        || claim.ownedBy(pod.meta().uid())
                        || claim
                            .controller()
                            .filter(owner -> !owner.uid().equals(rollout.set().uid()))
                            .isPresent());
  }

  @Override
  public String purpose() {
    return "finish the scale-down";
  }

  @Override
  public Reason reason() {
    return Reason.RollingOut;
  }

  @Override
  public boolean comesBack() {
    return false;
  }
}
