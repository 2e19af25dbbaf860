package dev.refloat.feature.canary;

import dev.refloat.api.Notice;
import dev.refloat.api.StageTracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Has status remember which ordinals have had an unproven template. That outlasts their pods, and a
 * release that a later one overtakes.
 */
public final class CanaryStage implements Stage, PodOrder {
  private static final String TASK = "canary";

  private record Updated(StageTracking.Task task) implements StageProgress {
    @Override
    public List<StageTracking.Task> tasks(boolean proven) {
      return proven || task.passed().isEmpty() ? List.of() : List.of(task);
    }

    @Override
    public boolean isSavedIn(StageTracking stored) {
      return stored.task(TASK, "").passedPods().containsAll(task.passedPods());
    }
  }

  static Set<String> remembered(RolloutContext context) {
    StageTracking stored = context.workload().status().tracking().stages();
    return stored == null ? Set.of() : stored.task(TASK, "").passedPods();
  }

  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    RolloutContext context = rollout.context();
    boolean asleep = rollout.change().asleep();
    if (!(rollout.child() instanceof StatefulSet set)
        || !rollout.state().staged()
        || rollout.state().rechecks()
        || !(asleep ? rollout.desired().asksForUnproven() : Revisions.hasUnproven(context, set))) {
      return Optional.empty();
    }
    StageTracking.Task task = rollout.lastingTask(TASK, "");
    Set<String> ordinals = new HashSet<>(task.passedPods());
    boolean currentIsGood = Revisions.currentIsGood(context, set);
    for (Pod pod : context.snapshot().pods()) {
      context
          .snapshot()
          .ordinal(pod.name())
          .ifPresent(
              ordinal -> {
                if (!asleep
                    && (set.hasUpdateRevision(pod)
                        || (Pins.isPinned(pod) && pod.meta().deleting()))) {
                  ordinals.add(Integer.toString(ordinal));
                } else if (currentIsGood
                    && pod.stays()
                    && pod.revision().equals(set.currentRevision())) {
                  ordinals.remove(Integer.toString(ordinal));
                }
              });
    }
    // A pod that a scale-down took with all its data is a new one if it is added again.
    int end =
        set.firstOrdinal()
            + Math.max(set.replicas(), rollout.desired().asked().replicas().orElse(0));
    if (!asleep && (set.claimTemplates().isEmpty() || set.deletesScaledClaims())) {
      ordinals.removeIf(ordinal -> Integer.parseInt(ordinal) >= end);
    }
    return Optional.of(new Updated(task.foundUsable().withPassed(ordinals)));
  }

  /**
   * A pod that has left the old template already is the next to go, so that no further one runs an
   * unproven template. The leader still goes last, unless it has this very template and lacks only
   * its move.
   */
  @Override
  public boolean goesFirst(Pod pod, SetRollout rollout) {
    return rollout.underWay()
        && !pod.revision().equals(rollout.set().currentRevision())
        && Revisions.isLimited(rollout.context(), rollout.set())
        && (!rollout.goesLast(pod)
            || (rollout.onWantedRevision(pod) && !rollout.onOldRevision().isEmpty()));
  }
}
