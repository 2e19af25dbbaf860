package dev.refloat.core.drive;

import dev.refloat.api.EventReason;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Objection;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pause;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageWork;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Closure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A Deployment's controller replaces its pods, within its own limits. Refloat only pauses it: for
 * the user, while a stage holds, and while its rollout would cost a PVC.
 */
public final class DeploymentRollout implements RolloutDriver {
  @Override
  public Kind kind() {
    return Kind.DEPLOYMENT;
  }

  @Override
  public Outcome next(Rollout rollout) {
    RolloutContext context = rollout.context();
    Deployment deployment = (Deployment) rollout.child();
    Optional<CanaryProgress> stages = CurrentStages.of(context, deployment);
    Optional<StageProgress.Hold> hold =
        claimWouldGo(context, deployment).or(() -> stages.flatMap(CanaryProgress::ofDeployment));
    Function<Assessment, Outcome> wait = assessment -> waitFor(rollout, assessment, hold);
    StrategyWrite strategy = new StrategyWrite(rollout, wait);

    if (RolloutPolicy.of(context, deployment).paused()) {
      return strategy
          .close(Closure.PAUSED, "it is paused")
          .orElseGet(() -> wait.apply(pausedByUser(rollout, deployment)));
    }
    if (hold.isPresent()) {
      return strategy
          .close(Closure.PAUSED, "the rule " + hold.get().rule() + " holds")
          .orElseGet(
              () ->
                  wait.apply(
                      deployment.opened().paused()
                          ? rollout.progress()
                          : rollout.heldBy(hold.get())));
    }
    if (stages.isEmpty() && context.workload().hasStages()) {
      return wait.apply(rollout.progress());
    }
    if (rollout.stopped() && deployment.closed()) {
      return new Wait(rollout.hold().orElseThrow().followedBy(Rollout.WAITS_TOO));
    }
    return strategy.open().orElseGet(() -> wait.apply(rollout.finishing()));
  }

  private static Outcome waitFor(
      Rollout rollout, Assessment assessment, Optional<StageProgress.Hold> hold) {
    Optional<CanaryProgress> stages = CurrentStages.of(rollout.context(), rollout.child());
    Optional<Pod> any = rollout.context().snapshot().podsOf(rollout.child()).stream().findFirst();
    Optional<Action> inquiry = hold.flatMap(found -> found.objection().action());
    return stages
        .flatMap(known -> restartFailingPod(rollout, known))
        .orElseGet(
            () ->
                rollout.waitFor(
                    assessment,
                    stages.flatMap(known -> StageWork.of(known, any, inquiry)),
                    Map.of()));
  }

  private static Optional<StageProgress.Hold> claimWouldGo(
      RolloutContext context, Child deployment) {
    return context
        .snapshot()
        .terminatingClaimOf(context.snapshot().oldPodsOf(deployment))
        .map(
            claim ->
                new StageProgress.Hold(
                    "ClaimSurvives",
                    Objection.lasting(
                        Reason.PodStuck,
                        "PVC "
                            + claim.meta().name()
                            + " is Terminating, and would go with the old pods. "
                            + claim.howToSave())));
  }

  /** A pod is restarted only while all are available, so that one is down at a time. */
  private static Optional<Outcome> restartFailingPod(Rollout rollout, CanaryProgress stages) {
    RolloutContext context = rollout.context();
    Child deployment = rollout.child();
    boolean calm =
        deployment.countsAllAvailable()
            && context.snapshot().podsOf(deployment).stream()
                .allMatch(pod -> pod.available(deployment.minReady(), context.now()));
    if (!calm || context.desired().suspended() || RolloutPolicy.of(context, deployment).paused()) {
      return Optional.empty();
    }
    return stages.toRestart().stream()
        .filter(
            pod ->
                context.snapshot().terminatingClaimOf(List.of(pod)).isEmpty()
                    && context.refusal(new Action.Evict(pod.meta())).isEmpty())
        .findFirst()
        .map(
            pod -> {
              String words =
                  "Evicted pod "
                      + pod.name()
                      + " of "
                      + context.title()
                      + " to "
                      + CanaryProgress.RESTART_PURPOSE
                      + ".";
              return rollout.act(
                  new Action.Evict(pod.meta()),
                  Reason.ReplacingPods.saying(words),
                  EventReason.PodEvicted.saying(words));
            });
  }

  private static Assessment pausedByUser(Rollout rollout, Deployment deployment) {
    Assessment progress = rollout.progress();
    boolean heldByPause =
        deployment.closed()
            && deployment.isPausedHalfWay()
            && rollout.context().snapshot().record().isEmpty();
    return heldByPause
        ? progress.saying(progress.status().blockedBy(pause(rollout.context())))
        : progress;
  }

  private static Optional<RolloutStatus.Blocker> pause(RolloutContext context) {
    return Optional.of(
        new RolloutStatus.Blocker(
            "NotPaused", null, Pause.of(context.snapshot()).wayOut(context.command("resume"))));
  }

  @Override
  public Optional<RolloutStatus.Blocker> blocker(
      RolloutContext context, Child coming, List<Pod> pods, Predicate<Pod> onTemplate) {
    return pause(context)
        .filter(
            any ->
                RolloutPolicy.of(context, coming).paused() && !pods.stream().allMatch(onTemplate));
  }

  @Override
  public Child guardUpdate(RolloutContext context, Child live, Child coming) {
    return guarded(
        context,
        coming,
        live.closed()
            || ((Deployment) live).paused()
            || (!coming.hasTemplateOf(live) && live.replicas() > 0));
  }

  @Override
  public Child guardCreation(RolloutContext context, Child coming, List<Pod> pods) {
    // One that is paused from the start would never get a pod.
    return pods.isEmpty() ? coming.opened() : guarded(context, coming.opened(), true);
  }

  /** If its rollout may have to wait, it is written paused, and a later pass resumes it. */
  private static Child guarded(RolloutContext context, Child coming, boolean mayRoll) {
    Snapshot snapshot = context.snapshot();
    List<Pod> old =
        snapshot
            .child()
            .map(live -> snapshot.oldPodsOf(coming.withUid(live.uid())))
            .orElse(snapshot.pods());
    boolean waits =
        context.options().rollout().hasStages()
            || snapshot.terminatingClaimOf(old).isPresent()
            || (context.desired().goesBack(coming) && takesReadyPod(snapshot, coming, old));
    return RolloutPolicy.of(context, coming).paused() || (mayRoll && waits)
        ? coming.closedWith(Closure.PAUSED)
        : coming.opened();
  }

  /**
   * Whether the coming template would replace a Ready pod. That template still lacks the server's
   * defaults, so its ReplicaSet is found by comparing the templates as they were asked for.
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
