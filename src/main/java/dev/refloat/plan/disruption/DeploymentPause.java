package dev.refloat.plan.disruption;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.disruption.candidate.FailsCheck;
import dev.refloat.plan.disruption.rule.ClaimSurvives;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.CurrentStages;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.rollout.stage.StageWork;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.plan.rollout.stage.Wait;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Closure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A Deployment's controller keeps its own limits. It is paused for the user, while a stage holds,
 * and while its rollout would cost a claim.
 */
final class DeploymentPause {
  private DeploymentPause() {}

  static Decision next(
      PlanInput input, DesiredState desired, Child deployment, Supplier<Decision> progress) {
    StrategyWrite strategy = new StrategyWrite(input, desired, deployment);
    Optional<Stages> stages = CurrentStages.of(input, desired, deployment);
    Optional<Map.Entry<String, Wait>> hold =
        claimWouldGo(input, deployment).or(() -> stages.flatMap(Stages::ofDeployment));
    Decision decision;
    if (RolloutPolicy.of(input, deployment).paused()) {
      decision = paused(strategy, deployment, progress);
    } else if (hold.isPresent()) {
      decision =
          strategy
              .close(Closure.PAUSED, "the rule " + hold.get().getKey() + " holds")
              .orElseGet(
                  () ->
                      deployment.opened().paused()
                          ? progress.get()
                          : Blocked.ofRollout(input, hold.get()));
    } else if (stages.isEmpty() && desired.workload().hasStages()) {
      decision = progress.get();
    } else {
      decision =
          strategy.open().orElseGet(() -> Blocked.beforeReady(input, stages, progress.get()));
    }
    Optional<Pod> any = input.snapshot().podsOf(deployment).stream().findFirst();
    Optional<Decision> restart =
        stages
            .filter(
                known ->
                    decision.waits()
                        && !desired.suspended()
                        && !RolloutPolicy.of(input, deployment).paused())
            .flatMap(known -> restartFailingPod(input, deployment, known));
    if (restart.isPresent()) {
      return restart.get();
    }
    return stages
        .map(StageWork::new)
        .map(
            work ->
                work.savedBefore(
                    work.during(decision, any, hold.flatMap(found -> found.getValue().step()))))
        .orElse(decision);
  }

  private static Optional<Map.Entry<String, Wait>> claimWouldGo(PlanInput input, Child deployment) {
    return input
        .snapshot()
        .terminatingClaimOf(input.snapshot().oldPodsOf(deployment))
        .map(
            claim ->
                Map.entry(
                    "ClaimSurvives",
                    Wait.held(
                        Reason.PodStuck,
                        "Claim "
                            + claim.meta().name()
                            + " is Terminating, and would go with the old pods. "
                            + ClaimSurvives.wayOut(claim))));
  }

  /** Only while all pods are available, so that one is down at a time. */
  private static Optional<Decision> restartFailingPod(
      PlanInput input, Child deployment, Stages stages) {
    List<Pod> pods = input.snapshot().podsOf(deployment);
    boolean calm =
        deployment.countsAllAvailable()
            && pods.stream().allMatch(pod -> pod.available(deployment.minReady(), input.now()));
    return stages.toRestart().stream()
        .filter(
            pod ->
                calm
                    && input.snapshot().terminatingClaimOf(List.of(pod)).isEmpty()
                    && input.refusal(new Step.Evict(pod.meta())).isEmpty())
        .findFirst()
        .map(
            pod -> {
              String words =
                  "Evicted pod "
                      + pod.name()
                      + " of "
                      + input.title()
                      + " to "
                      + FailsCheck.PURPOSE
                      + ".";
              return Decision.take(new Step.Evict(pod.meta()), Reason.ReplacingPods.saying(words))
                  .announcing(Notice.Action.PodEvicted, words);
            });
  }

  private static Decision paused(
      StrategyWrite strategy, Child deployment, Supplier<Decision> progress) {
    return strategy
        .close(Closure.PAUSED, "it is paused")
        .orElseGet(
            () -> {
              Decision waiting = progress.get();
              return waiting.blockedBy(
                  blocker(deployment)
                      .filter(
                          any ->
                              waiting.standing().reason() == Reason.Paused && deployment.closed()));
            });
  }

  static Optional<RolloutStatus.Blocker> blocker(Child deployment) {
    Meta meta = deployment.meta();
    return Optional.of(
        new RolloutStatus.Blocker(
            "NotPaused",
            null,
            "To go on: kubectl refloat resume -n %s mdeploy/%s"
                .formatted(meta.namespace(), meta.name())));
  }
}
