package dev.refloat.feature.canary;

import dev.refloat.api.Notice;
import dev.refloat.api.StageTracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Ordinals;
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
import java.util.stream.IntStream;

/**
 * Has status remember which ordinals have had an unproven template. That outlasts their pods, and a
 * release that a later one overtakes.
 */
public final class CanaryStage implements Stage, PodOrder {
  private static final String TASK = "canary";

  /**
   * While the set's current revision is not the good one, this has the ordinals that have left that
   * revision.
   */
  private static final String AHEAD = "canary/ahead";

  private record Updated(List<StageTracking.Task> all) implements StageProgress {
    @Override
    public List<StageTracking.Task> tasks(boolean proven) {
      return all.stream().filter(task -> !proven && !task.passed().isEmpty()).toList();
    }

    @Override
    public boolean isSavedIn(StageTracking stored) {
      return all.stream()
          .allMatch(
              task ->
                  stored
                      .task(task.name(), task.digest())
                      .passedPods()
                      .containsAll(task.passedPods()));
    }
  }

  /** The ordinals that have had an unproven template. */
  static Set<String> updated(RolloutContext context) {
    StageTracking stored = context.workload().status().tracking().stages();
    return stored == null ? Set.of() : stored.task(TASK, "").passedPods();
  }

  /** The ordinals that must not return on the set's current revision. */
  static Set<String> remembered(RolloutContext context, StatefulSet set) {
    StageTracking stored = context.workload().status().tracking().stages();
    return stored == null || Revisions.currentIsGood(context, set)
        ? updated(context)
        : stored.task(AHEAD, set.currentRevision()).passedPods();
  }

  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    RolloutContext context = rollout.context();
    boolean asleep = rollout.change().asleep();
    // A promotion ends the stages before the template has proved itself.
    StageTracking state = rollout.state();
    boolean unproven =
        state.staged()
            || (rollout.desired().asksForUnproven() && !state.proven().equals(state.change()));
    if (!(rollout.child() instanceof StatefulSet set)
        || !unproven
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
                if (!asleep && hasHadUnproven(context, set, pod)) {
                  ordinals.add(Integer.toString(ordinal));
                } else if ((pod.stays() || isBelowPartition(set, ordinal))
                    && ((currentIsGood && pod.revision().equals(set.currentRevision()))
                        || GoodTemplate.wasEverGood(context, set, pod.revision()))) {
                  ordinals.remove(Integer.toString(ordinal));
                }
              });
    }
    // One that is missing above the partition may have come and gone unseen.
    if (!asleep && !set.hasOneRevision() && set.strategy().rolling()) {
      Ordinals pods = Ordinals.of(context, set);
      IntStream.range(set.strategy().partition(), set.replicas())
          .filter(index -> pods.at(index).isEmpty())
          .forEach(index -> ordinals.add(Integer.toString(set.firstOrdinal() + index)));
    }
    // A pod that a scale-down took with all its data is a new one if it is added again.
    int end =
        set.firstOrdinal()
            + Math.max(set.replicas(), rollout.desired().asked().replicas().orElse(0));
    if (!asleep && (set.claimTemplates().isEmpty() || set.deletesScaledClaims())) {
      ordinals.removeIf(ordinal -> Integer.parseInt(ordinal) >= end);
    }
    StageTracking.Task updated = task.foundUsable().withPassed(ordinals);
    return Optional.of(
        new Updated(currentIsGood ? List.of(updated) : List.of(updated, ahead(rollout, set))));
  }

  /**
   * A rollback that the next release has overtaken leaves pods on the template that failed. A
   * revert that comes with a move has stages, though its template is good.
   */
  private static boolean hasHadUnproven(RolloutContext context, StatefulSet set, Pod pod) {
    boolean hasOrIsDue =
        set.hasUpdateRevision(pod) || (Pins.isPinned(pod) && pod.meta().deleting());
    return (hasOrIsDue && !context.trackingIgnoringCrash().isGood(set.digests()))
        || GoodTemplate.wasNeverGood(context, set, pod.revision());
  }

  /** An old pod there returns old once it has no pin, as when its snapshot has failed. */
  private static boolean isBelowPartition(StatefulSet set, int ordinal) {
    return set.strategy().rolling() && ordinal - set.firstOrdinal() < set.strategy().partition();
  }

  private static StageTracking.Task ahead(StagedRollout rollout, StatefulSet set) {
    StageTracking.Task task = rollout.lastingTask(AHEAD, set.currentRevision());
    Set<String> ordinals = new HashSet<>(task.passedPods());
    for (Pod pod : rollout.context().snapshot().pods()) {
      rollout
          .context()
          .snapshot()
          .ordinal(pod.name())
          .ifPresent(
              ordinal -> {
                if (!pod.revision().equals(set.currentRevision())
                    || (Pins.isPinned(pod) && pod.meta().deleting())) {
                  ordinals.add(Integer.toString(ordinal));
                } else if (pod.stays()) {
                  ordinals.remove(Integer.toString(ordinal));
                }
              });
    }
    return task.foundUsable().withPassed(ordinals);
  }

  /**
   * A pod that has left the old template already is the next to go, so that no further one runs an
   * unproven template. One that has this very template and lacks only its move comes before the
   * others, even if it leads, since the step is not passed without it.
   */
  @Override
  public boolean goesFirst(Pod pod, SetRollout rollout) {
    if (!rollout.underWay() || !Revisions.isLimited(rollout.context(), rollout.set())) {
      return false;
    }
    int lackTemplate = rollout.onOldRevision().size();
    int lackAnything =
        rollout.stages().map(stages -> stages.rollout().change().toReplace().size()).orElse(0);
    if (0 < lackTemplate && lackTemplate < lackAnything) {
      return rollout.onWantedRevision(pod);
    }
    return !pod.revision().equals(rollout.set().currentRevision()) && !rollout.goesLast(pod);
  }
}
