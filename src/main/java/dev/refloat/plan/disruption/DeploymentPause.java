package dev.refloat.plan.disruption;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.step.Decision;
import dev.refloat.render.Closure;
import java.util.Optional;
import java.util.function.Supplier;

/** A Deployment's controller keeps its own limits. Of the gate it gets only the pause. */
final class DeploymentPause {
  private DeploymentPause() {}

  static Decision next(
      PlanInput input, DesiredState desired, Child deployment, Supplier<Decision> progress) {
    StrategyWrite strategy = new StrategyWrite(input, desired, deployment);
    if (!RolloutPolicy.of(input, deployment).paused()) {
      return strategy.open().orElseGet(progress);
    }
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
