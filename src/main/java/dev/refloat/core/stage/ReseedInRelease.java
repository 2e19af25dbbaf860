package dev.refloat.core.stage;

import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;

/** A reseed waits at no step, so it must not be what brings a pod the release. */
public final class ReseedInRelease {
  private ReseedInRelease() {}

  /**
   * Whether the release must reach that Ready pod first. Kubernetes brings a pod back only on the
   * current revision or on the newest, and only the newest mounts an added PVC.
   */
  public static boolean waitsForRelease(RolloutContext context, StatefulSet set, Pod pod) {
    boolean returnsAsItIs =
        set.hasUpdateRevision(pod)
            || (pod.revision().equals(set.currentRevision())
                && !Replacing.notedOn(set.meta()).changesClaims());
    return pod.ready()
        && !returnsAsItIs
        && CurrentStages.of(context, set).filter(CanaryProgress::limitsRelease).isPresent();
  }
}
