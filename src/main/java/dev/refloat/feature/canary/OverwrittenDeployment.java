package dev.refloat.feature.canary;

import dev.refloat.api.EventReason;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;

/**
 * Keeps scaling from spreading a template that somebody wrote to a Deployment, as Reloader does.
 * Its controller has started pods on it before Refloat could pause it, and a paused Deployment
 * scales all ReplicaSets that have pods. So a scale-up waits, and a scale to zero takes that
 * template back.
 */
public final class OverwrittenDeployment implements Restraint, ChildPhase, Reports {
  @Override
  public Optional<Hold> hold(RolloutContext context) {
    Manifest wanted = context.desired().wanted();
    int asked = wanted.replicas().orElse(0);
    return context
        .snapshot()
        .child()
        .filter(
            child ->
                asked > child.replicas()
                    && earlierTemplate(context, child).isPresent()
                    && hasUpdatedPods(context, child))
        .map(
            child ->
                new Hold(
                    OverwrittenDeployment.class,
                    wanted.withReplicas(child.replicas()),
                    Optional.of(
                        Reason.Scaling.saying(
                            context.title() + " has yet to be scaled up to " + asked + "."))));
  }

  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    if (context.desired().wanted().replicas().orElse(1) > 0 || context.desired().suspended()) {
      return Optional.empty();
    }
    return earlierTemplate(context, child)
        .<Outcome>map(
            template ->
                new Act(
                    new Action.UpdateChild(child.withTemplate(template), false),
                    context.applying(),
                    EventReason.EditReverted.saying(
                        "Took back the template that was written to "
                            + context.title()
                            + ", since it had not proved itself before a scale to zero.")))
        .filter(act -> context.refusal(act).isEmpty());
  }

  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage status) {
    return context
            .ifResource()
            .flatMap(desired -> desired.heldBy(OverwrittenDeployment.class))
            .isPresent()
        ? status.followedBy(
            "The scale-up to "
                + context.workload().replicas().orElse(0)
                + " waits until the template has proved itself or is aborted, since Kubernetes"
                + " would add pods on it.")
        : status;
  }

  /** Present while the steps or checks hold a template that somebody else wrote. */
  private static Optional<PodTemplate> earlierTemplate(RolloutContext context, Child child) {
    StageTracking stages = context.workload().status().tracking().stages();
    boolean held =
        child instanceof Deployment
            && child.closed()
            && context.desired().owns(child)
            && context.options().rollout().testsReleases()
            && stages != null
            && stages.change().equals(child.template().digest())
            && stages.staged()
            && !stages.opened();
    return held ? GoodTemplate.beforeOverwrite(context.snapshot(), child) : Optional.empty();
  }

  private static boolean hasUpdatedPods(RolloutContext context, Child child) {
    return context.snapshot().podsOf(child).stream().filter(Pod::stays).count()
        > context.snapshot().oldPodsOf(child).size();
  }
}
