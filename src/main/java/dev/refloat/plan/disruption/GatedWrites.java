package dev.refloat.plan.disruption;

import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.disruption.candidate.Candidates;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.render.Closure;
import java.util.List;

/**
 * Closes a child in the very write that would start a rollout, since the controller acts at once.
 */
public final class GatedWrites {
  private GatedWrites() {}

  /** Whether the controller may take a pod for this update that it would not have taken before. */
  public static boolean startsRollout(Child live, Child coming) {
    boolean mayHaveSurplus = !live.observed() || live.count("replicas") > live.replicas();
    return reachesOtherPods(live, coming)
        || (coming.replicas() > live.replicas() && mayHaveSurplus);
  }

  /** A partition counts from the first ordinal. */
  private static boolean reachesOtherPods(Child live, Child coming) {
    return !coming.hasTemplateOf(live)
        || coming.firstOrdinal() != live.firstOrdinal()
        || !coming.lastApplied().strategy().equals(live.lastApplied().strategy());
  }

  /** The updated child, closed or open as its rollout needs. */
  public static Child ofUpdate(PlanInput input, DesiredState desired, Child live, Child coming) {
    if (live.kind() == Kind.DEPLOYMENT) {
      return ofDeployment(
          input,
          desired,
          coming,
          live.closed() || live.paused() || (!coming.hasTemplateOf(live) && live.replicas() > 0));
    }
    boolean sameTemplate = coming.hasTemplateOf(live);
    // A hand edit of the strategy that this write puts back may also let the controller go on.
    boolean mayRoll =
        reachesOtherPods(live, coming)
            || !coming.strategy().equals(live.strategy())
            || input.snapshot().revivesOldPod(live, coming);
    if (!mayRoll || (sameTemplate && live.closed())) {
      return Closures.renumbered(live, coming);
    }
    Child open = coming.opened();
    SetRollout ahead =
        SetRollout.ahead(
            input,
            desired,
            open,
            input.snapshot().podsOf(live),
            pod -> sameTemplate && live.observed() && pod.revision().equals(live.updateRevision()));
    return mustClose(ahead) ? open.closedWith(Closures.starting(ahead, live)) : open;
  }

  /**
   * A new child, which will take over these pods. A new set has one revision, so a partition above
   * all holds its controller back and gives every pod that comes the wanted template.
   */
  public static Child ofCreation(
      PlanInput input, DesiredState desired, Child coming, List<Pod> pods) {
    Child open = coming.opened();
    if (open.kind() == Kind.DEPLOYMENT) {
      // Paused from the start, it would never get a pod.
      return pods.isEmpty() ? open : ofDeployment(input, desired, open, true);
    }
    return mustClose(
            SetRollout.ahead(
                input, desired, open, pods, pod -> input.snapshot().hasTemplate(pod, open)))
        ? open.closedWith(Closure.ALL)
        : open;
  }

  /** For a new child whose resource is gone: as closed as the one that it replaces. */
  public static Child like(Child old, Child coming) {
    Child open = coming.opened();
    return old.closed()
        ? open.closedWith(open.kind() == Kind.DEPLOYMENT ? Closure.PAUSED : Closure.ALL)
        : open;
  }

  private static boolean mustClose(SetRollout ahead) {
    return NativeRollout.reasonToClose(ahead, Candidates.of(ahead)).isPresent();
  }

  /** If its rollout may have to wait, only the gate opens it. */
  private static Child ofDeployment(
      PlanInput input, DesiredState desired, Child coming, boolean mayRoll) {
    Snapshot snapshot = input.snapshot();
    List<Pod> old =
        snapshot
            .child()
            .map(live -> snapshot.oldPodsOf(coming.withUid(live.uid())))
            .orElse(snapshot.pods());
    boolean waits =
        desired.workload().options().rollout().hasStages()
            || snapshot.terminatingClaimOf(old).isPresent()
            || (desired.goesBack(coming) && takesReadyPod(snapshot, coming, old));
    return RolloutPolicy.of(input, coming).paused() || (mayRoll && waits)
        ? coming.closedWith(Closure.PAUSED)
        : coming.opened();
  }

  /**
   * The template that is yet to be written lacks the server's defaults, so its ReplicaSet is told
   * by what was asked.
   */
  private static boolean takesReadyPod(Snapshot snapshot, Child coming, List<Pod> old) {
    List<String> kept =
        snapshot.history().stream()
            .filter(
                set -> set.askedTemplate(Kind.DEPLOYMENT).equals(coming.lastApplied().template()))
            .map(set -> set.meta().uid())
            .toList();
    return old.stream()
        .anyMatch(pod -> pod.ready() && kept.stream().noneMatch(pod.meta()::controlledBy));
  }
}
