package dev.refloat.feature.snapshots;

import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.WhenIdle;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Candidates;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Holds every old pod that would return on the new template if it were lost or drained now, as
 * under OnDelete. A hold makes a lost pod depend on the operator, so it ends once the release
 * stands still on a partition.
 */
public final class HoldExposedPods implements Phase, WhenIdle {
  /** A release may switch its strategy for each pod, and the holds do not follow each switch. */
  private static final Duration STANDS_STILL = Duration.ofMinutes(1);

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    Optional<StatefulSet> set =
        TakeSnapshots.steadySet(context)
            .filter(
                any ->
                    Due.spec(context).isPresent()
                        && !context.desired().suspended()
                        && context.snapshot().record().isEmpty());
    if (set.isEmpty()) {
      return Optional.empty();
    }
    List<Pod> exposed =
        due(context, set.get()).stream()
            .filter(pod -> !SnapshotHold.HOLD.holds(pod) && isExposed(context, set.get(), pod))
            .toList();
    Action.Write hold = SnapshotHold.HOLD.hold(exposed);
    if (exposed.isEmpty() || context.refusal(hold).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        new Act(hold, Reason.RollingOut.saying(context.title() + " is rolling out.")));
  }

  @Override
  public Optional<Outcome> whenIdle(RolloutContext context, Assessment idle) {
    List<Pod> running =
        SnapshotHold.heldPods(context.snapshot()).stream()
            .filter(pod -> !pod.meta().deleting())
            .toList();
    Optional<StatefulSet> set = TakeSnapshots.steadySet(context);
    if (running.isEmpty()
        || set.isEmpty()
        || context.snapshot().record().isPresent()
        || idle.keepsTurn()) {
      return Optional.empty();
    }
    List<Pod> due = due(context, set.get());
    boolean standsStill =
        idle.status().stalls()
            || context.snapshot().podsOf(set.get()).stream()
                .allMatch(pod -> pod.meta().created().plus(STANDS_STILL).isBefore(context.now()));
    List<Pod> spare =
        running.stream()
            .filter(
                pod ->
                    !due.contains(pod)
                        || (standsStill
                            && !isExposed(context, set.get(), pod)
                            && !isBeingTaken(context, pod)))
            .toList();
    Action.Write lift = SnapshotHold.HOLD.lift(spare);
    return spare.isEmpty() || context.refusal(lift).isPresent()
        ? Optional.empty()
        : Optional.of(new Act(lift, idle.status()));
  }

  private static List<Pod> due(RolloutContext context, StatefulSet set) {
    if (context.snapshot().podsOf(set).stream().allMatch(set::hasUpdateRevision)) {
      return List.of();
    }
    SetRollout rollout = SetRollout.of(context, set);
    return Candidates.of(rollout).stream()
        .filter(
            candidate ->
                Due.isFor(candidate, rollout) || Due.isForWithdrawnReseed(candidate, rollout))
        .map(Candidate::pod)
        .toList();
  }

  /** A pod that has left the current revision gets the new template by way of its canary's pin. */
  private static boolean isExposed(RolloutContext context, StatefulSet set, Pod pod) {
    return !set.strategy().rolling()
        || !pod.revision().equals(set.currentRevision())
        || Ordinals.of(context, set).index(pod) >= set.strategy().partition();
  }

  /** Else it would be held and let go for each eviction that is refused. */
  private static boolean isBeingTaken(RolloutContext context, Pod pod) {
    return context.refusal(new Action.Evict(pod.meta())).isPresent()
        || context.refusal(Writes.deletePod(pod.meta())).isPresent();
  }
}
