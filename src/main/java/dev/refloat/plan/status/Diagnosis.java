package dev.refloat.plan.status;

import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Fault;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.PlanInput;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/**
 * Puts into words what blocks a workload. Nothing that ticks gets in, so that waiting causes no
 * writes.
 */
record Diagnosis(PlanInput input) {
  static final String ADVICE = " Correct the resource or remove the cause.";

  /** The kubelet needs a moment after the grace period. */
  private static final Duration SLACK = Duration.ofSeconds(3);

  /**
   * A fault's detail varies from try to try, so the first one stands while the fault is the same.
   */
  Standing of(Pod pod, String advice) {
    String head = "Pod " + pod.name() + " of " + input.title() + " " + pod.trouble();
    String last =
        input
            .snapshot()
            .workload()
            .flatMap(workload -> workload.status().condition(State.Ready))
            .map(WorkloadStatus.Condition::message)
            .orElse("");
    int start = last.indexOf(head + ": ");
    int end = last.indexOf("." + advice, start);
    if (start >= 0 && end > start) {
      return Reason.PodNotReady.saying(last.substring(start, end) + "." + advice);
    }
    String detail =
        pod.fault()
            .map(Fault::detail)
            .filter(text -> !text.isEmpty())
            .map(text -> ": " + Text.line(text, 400))
            .orElse("");
    return Reason.PodNotReady.saying(head + detail + "." + advice);
  }

  Optional<Standing> overdueTermination(Collection<Pod> pods) {
    return pods.stream()
        .filter(
            pod ->
                pod.meta()
                    .deletion()
                    .filter(due -> input.now().isAfter(due.plus(SLACK)))
                    .isPresent())
        .findFirst()
        .map(
            pod ->
                Reason.PodTerminating.saying(
                    "Pod "
                        + pod.name()
                        + " of "
                        + input.title()
                        + " is still terminating on node "
                        + pod.node()
                        + ", past its grace period"
                        + (pod.meta().finalizers().isEmpty()
                            ? ""
                            : ", with the finalizers " + pod.meta().finalizers())
                        + ". Refloat never forces that. Repair or remove the node, or see to what"
                        + " holds the pod."));
  }

  Optional<Standing> refusedCreation(Child child) {
    return child
        .condition("ReplicaFailure")
        .filter(condition -> condition.path("status").asText().equals("True"))
        .map(condition -> Text.clause(condition.path("message").asText()))
        .or(() -> input.snapshot().surroundings().creationFailure())
        .map(
            words ->
                Reason.PodNotReady.saying(
                    input.title() + " cannot create a pod: " + words + "." + ADVICE));
  }
}
