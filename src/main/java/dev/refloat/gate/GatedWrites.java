package dev.refloat.gate;

import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.util.List;

/**
 * Closes a child in the very write that would start a rollout, since the controller acts at once.
 */
final class GatedWrites {
  private GatedWrites() {}

  /** The updated child, closed or open as its rollout needs. */
  static StatefulSet ofUpdate(RolloutContext context, StatefulSet live, StatefulSet coming) {
    boolean sameTemplate = coming.hasTemplateOf(live);
    // A hand edit of the strategy that this write puts back may also let the controller go on.
    boolean mayRoll =
        coming.reachesOtherPodsThan(live)
            || !coming.strategy().equals(live.strategy())
            || context.snapshot().revivesOldPod(live, coming);
    if (!mayRoll || (sameTemplate && live.closed())) {
      return Closures.renumbered(live, coming);
    }
    StatefulSet open = coming.opened();
    SetRollout ahead =
        SetRollout.ahead(
            context,
            open,
            context.snapshot().podsOf(live),
            pod -> sameTemplate && live.observed() && live.hasUpdateRevision(pod));
    return mustClose(ahead) ? open.closedWith(Closures.starting(ahead, live)) : open;
  }

  /**
   * A new child, which will take over these pods. A new set has one revision, so a partition above
   * all holds its controller back and gives every pod that comes the wanted template.
   */
  static StatefulSet ofCreation(RolloutContext context, StatefulSet coming, List<Pod> pods) {
    StatefulSet open = coming.opened();
    return mustClose(
            SetRollout.ahead(context, open, pods, pod -> context.snapshot().hasTemplate(pod, open)))
        ? open.closedWith(Closure.ALL)
        : open;
  }

  private static boolean mustClose(SetRollout ahead) {
    return NativeRollout.reasonToClose(ahead, Candidates.of(ahead)).isPresent();
  }
}
