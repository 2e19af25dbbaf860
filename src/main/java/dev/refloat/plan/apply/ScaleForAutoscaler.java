package dev.refloat.plan.apply;

import dev.refloat.api.Warning;
import dev.refloat.observe.snapshot.Autoscaler;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.util.Optional;

/**
 * Kubernetes cannot serve the scale of a resource that leaves {@code replicas} out. So once an
 * autoscaler targets such a resource, the count that runs is written into it. This is Refloat's
 * only write to a spec.
 */
public final class ScaleForAutoscaler {
  private ScaleForAutoscaler() {}

  public static Optional<Decision> write(PlanInput input, DesiredState desired) {
    // With a count in the resource, Refloat would undo whatever scales the native object.
    if (desired.suspended() || input.snapshot().record().isPresent() || rival(input).isPresent()) {
      return Optional.empty();
    }
    return waiting(input, desired)
        .flatMap(
            autoscaler ->
                step(input, desired)
                    .filter(step -> input.refusal(step).isEmpty())
                    .map(
                        step ->
                            Decision.take(step, input.applying())
                                .announcing(
                                    Notice.Action.ReplicasSet,
                                    "Set spec.replicas to the "
                                        + step.replicas()
                                        + " that run, for "
                                        + autoscaler.title()
                                        + ".")));
  }

  /** Says why an autoscaler of the resource cannot work. */
  public static Optional<Warning> warning(PlanInput input, DesiredState desired) {
    Optional<String> why =
        rival(input)
            .map(
                other ->
                    other.title()
                        + " scales "
                        + input.title()
                        + " itself. Point that one at the resource too")
            .or(
                () ->
                    step(input, desired)
                        .flatMap(input::refusal)
                        .map(
                            refusal ->
                                "Refloat may not set it: "
                                    + refusal.words()
                                    + ". Allow that, or set it yourself"));
    return waiting(input, desired)
        .flatMap(
            autoscaler ->
                why.map(
                    words ->
                        Warning.Cause.AutoscalerConflict.saying(
                            autoscaler.title()
                                + " needs spec.replicas in the resource, but "
                                + words
                                + ".")));
  }

  private static Optional<Autoscaler> waiting(PlanInput input, DesiredState desired) {
    return input.snapshot().surroundings().autoscalers().stream()
        .filter(autoscaler -> autoscaler.ofResource() && desired.workload().replicas().isEmpty())
        .findFirst();
  }

  private static Optional<Autoscaler> rival(PlanInput input) {
    return input.snapshot().surroundings().autoscalers().stream()
        .filter(Autoscaler::scalesChild)
        .findFirst();
  }

  private static Optional<Step.ScaleResource> step(PlanInput input, DesiredState desired) {
    return input
        .snapshot()
        .child()
        .filter(child -> desired.owns(child) && !child.meta().deleting())
        .map(child -> new Step.ScaleResource(desired.workload().meta(), child.replicas()));
  }
}
