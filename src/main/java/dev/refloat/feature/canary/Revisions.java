package dev.refloat.feature.canary;

import dev.refloat.api.StageTracking;
import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.workload.StatefulSet;

/**
 * What a StatefulSet's two revisions are worth: the current one, which pods below a partition get,
 * and the update revision.
 */
final class Revisions {
  private Revisions() {}

  /** False for a change that leaves the template alone, such as a move. */
  static boolean hasUnproven(RolloutContext context, StatefulSet set) {
    return !set.hasOneRevision() || !context.trackingIgnoringCrash().isGood(set.digests());
  }

  /**
   * Whether a trial, a step or a check limits the release. If the stages cannot be worked out now,
   * the last word on them stands.
   */
  static boolean isLimited(RolloutContext context, StatefulSet set) {
    StageTracking stored = context.workload().status().tracking().stages();
    return hasUnproven(context, set)
        && CurrentStages.of(context, set)
            .map(CanaryProgress::limitsRelease)
            .orElse(
                stored != null
                    && stored.staged()
                    && (context.options().rollout().testsReleases()
                        || context.desired().unusable()));
  }

  static boolean currentIsGood(RolloutContext context, StatefulSet set) {
    Tracking tracking = context.trackingIgnoringCrash();
    if (tracking.wayBack().isEmpty()) {
      return !set.hasOneRevision() && currentHasPods(context, set);
    }
    return GoodTemplate.digestsOf(context, set, set.currentRevision())
        .filter(tracking::isGood)
        .isPresent();
  }

  /**
   * Under OnDelete the current revision does not advance, and so may be one that no pod has had for
   * long.
   */
  static boolean currentHasPods(RolloutContext context, StatefulSet set) {
    return context.snapshot().pods().stream()
        .anyMatch(pod -> pod.revision().equals(set.currentRevision()));
  }
}
