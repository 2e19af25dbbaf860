package dev.refloat.core.apply;

import dev.refloat.api.EventReason;
import dev.refloat.api.Warning;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Autoscaler;
import dev.refloat.workload.Child;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Kubernetes cannot serve the scale of a resource that leaves {@code replicas} out. So once an
 * autoscaler targets such a resource, the count that runs is written into it. This is Refloat's
 * only write to a spec.
 */
public final class ScaleForAutoscaler implements ChildPhase, Reports {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    // With a count in the resource, Refloat would undo whatever scales the native object.
    if (context.desired().suspended()
        || context.snapshot().record().isPresent()
        || rival(context).isPresent()) {
      return Optional.empty();
    }
    return waiting(context)
        .flatMap(
            autoscaler ->
                write(context)
                    .filter(write -> context.refusal(write).isEmpty())
                    .map(
                        write ->
                            new Act(
                                write,
                                context.applying(),
                                EventReason.ReplicasSet.saying(
                                    "Set spec.replicas to the "
                                        + child.replicas()
                                        + " that run, for "
                                        + autoscaler.title()
                                        + "."))));
  }

  /** Says why an autoscaler of the resource cannot work. */
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    Optional<String> why =
        rival(context)
            .map(
                other ->
                    other.title()
                        + " scales "
                        + context.title()
                        + " itself. Point that one at the resource too")
            .or(
                () ->
                    write(context)
                        .flatMap(context::refusal)
                        .map(
                            refusal ->
                                "Refloat may not set it: "
                                    + refusal.words()
                                    + ". Allow that, or set it yourself"));
    return waiting(context)
        .flatMap(
            autoscaler ->
                why.map(
                    words ->
                        Warning.Cause.AutoscalerConflict.saying(
                            autoscaler.title()
                                + " needs spec.replicas in the resource, but "
                                + words
                                + ".")))
        .stream();
  }

  private static Optional<Autoscaler> waiting(RolloutContext context) {
    return context.snapshot().facts().autoscalers().stream()
        .filter(autoscaler -> autoscaler.ofResource() && context.workload().replicas().isEmpty())
        .findFirst();
  }

  private static Optional<Autoscaler> rival(RolloutContext context) {
    return context.snapshot().facts().autoscalers().stream()
        .filter(Autoscaler::scalesChild)
        .findFirst();
  }

  private static Optional<Action.Write> write(RolloutContext context) {
    return context
        .snapshot()
        .child()
        .filter(child -> context.desired().owns(child) && !child.meta().deleting())
        .map(child -> Writes.scale(context.workload(), child.replicas()));
  }
}
