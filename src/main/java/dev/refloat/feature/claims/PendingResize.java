package dev.refloat.feature.claims;

import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;

/** A broken pod may be so for a full disk, and some drivers grow a file system only at a mount. */
public final class PendingResize implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    List<String> grown = ClaimGrowth.notedOn(rollout.set());
    return rollout
        .inReach()
        .filter(pod -> !pod.ready() && pod.visiblyBroken())
        .filter(
            pod ->
                rollout.claimsOf(pod).stream()
                    .filter(
                        claim ->
                            grown.stream()
                                .anyMatch(
                                    template ->
                                        claim.meta().name().equals(template + "-" + pod.name())))
                    // A pod that came later has had its mount, so each goes once at most.
                    .anyMatch(
                        claim ->
                            claim
                                .resizePendingSince()
                                .filter(pod.meta().created()::isBefore)
                                .isPresent()))
        .toList();
  }

  @Override
  public String purpose() {
    return "let its file system grow";
  }
}
