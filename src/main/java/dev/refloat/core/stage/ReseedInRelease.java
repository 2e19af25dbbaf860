package dev.refloat.core.stage;

import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;

/** A reseed normally skips steps. It waits if its pod would return with the unproven change. */
public final class ReseedInRelease {
  private ReseedInRelease() {}

  /** Whether the release must reach that pod first. An unready pod does not wait. */
  public static boolean waitsForRelease(RolloutContext context, StatefulSet set, Pod pod) {
    return pod.ready()
        && (getsNewTemplate(set, pod) || getsNewClaimsOrService(context, set, pod))
        && CurrentStages.of(context, set).filter(CanaryProgress::limitsRelease).isPresent();
  }

  /**
   * Kubernetes brings a pod back only on the current revision or on the newest, and only the newest
   * fits once a PVC template is added or removed.
   */
  private static boolean getsNewTemplate(StatefulSet set, Pod pod) {
    return !set.hasUpdateRevision(pod)
        && (!pod.revision().equals(set.currentRevision())
            || Replacing.notedOn(set.meta()).changesClaims());
  }

  /** No revision has these, so every pod that returns gets them. */
  private static boolean getsNewClaimsOrService(RolloutContext context, StatefulSet set, Pod pod) {
    OutdatedPods outdated = new OutdatedPods(context, set);
    return outdated.lacksAddedClaim(pod)
        || outdated.keepsRemovedClaim(pod)
        || outdated.hasOldService(pod);
  }
}
