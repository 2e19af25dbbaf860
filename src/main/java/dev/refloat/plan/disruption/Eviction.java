package dev.refloat.plan.disruption;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.util.function.UnaryOperator;

/**
 * Takes a Ready pod down, or waits while a disruption budget refuses that (rule 7).
 *
 * @param subject why, as the start of a sentence of status
 * @param purpose ends the Event: "Evicted pod ... to"
 */
record Eviction(Pod pod, Reason reason, String subject, String purpose) {
  /** A refusal's sentence goes on from the subject, given the server's words. */
  Decision next(PlanInput input, UnaryOperator<String> refused) {
    Step evict = new Step.Evict(pod.meta());
    return input
        .refusal(evict)
        .map(refusal -> Decision.await(reason.saying(subject + refused.apply(refusal.words()))))
        .orElseGet(
            () ->
                Decision.take(evict, reason.saying(subject + "."))
                    .announcing(
                        Notice.Action.PodEvicted,
                        "Evicted pod "
                            + pod.name()
                            + " of "
                            + input.title()
                            + " to "
                            + purpose
                            + "."));
  }
}
