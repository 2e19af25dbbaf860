package dev.refloat.feature.drains;

import dev.refloat.api.Message;
import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.status.Reports;
import dev.refloat.gate.rule.ClaimSurvives;
import dev.refloat.workload.Child;
import dev.refloat.workload.Drain;
import dev.refloat.workload.DrainAnswer;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.stream.Stream;

/** Warns of a drain that is still held past its deadline, which only a person can end. */
public final class DrainWarning implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    Duration deadline = context.options().progressDeadline();
    return Drain.among(context.snapshot().podsOf(child), context.now()).stream()
        .filter(drain -> drain.isPast(deadline, context.now()))
        .flatMap(
            drain ->
                drain
                    .answer()
                    .filter(answer -> !answer.isGrant())
                    .map(answer -> warning(drain.pod(), answer, deadline))
                    .stream())
        .limit(1);
  }

  private static Warning warning(Pod pod, DrainAnswer answer, Duration deadline) {
    Message rule = answer.words(pod.name());
    // A delete would cost that pod its PVC, so the rule's own way out stands. That rule is asked
    // first, so an answer names it whenever it objects.
    boolean losesData = answer.rule().equals(ClaimSurvives.class.getSimpleName());
    String delete =
        "To take the pod regardless: kubectl -n "
            + pod.meta().namespace()
            + " delete pod "
            + pod.name();
    return Warning.Cause.DrainHeld.saying(
        new Message("A drain has waited for more than " + deadline.toSeconds() + " s.", "")
            .and(losesData ? rule : rule.withWayOut(delete))
            .text());
  }
}
