package dev.refloat.plan.status;

import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.plan.input.FailingPod;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.recreate.RecreateDecisions;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says how far a child is that needs nothing from Refloat. The only place that says Ready. */
public final class Progress {

  private Progress() {}

  public static Decision of(PlanInput input, Child child) {
    Optional<RecreateRecord> record = input.snapshot().record();
    if (record.isPresent()) {
      return handingOver(input, record.get());
    }
    if (!child.observed()) {
      // A Deployment that cannot create its ReplicaSet never counts as having seen its spec.
      return Decision.await(
          child
              .replicaSetFailure()
              .map(
                  words ->
                      Reason.PodNotReady.saying(
                          input.title()
                              + " cannot create a pod: "
                              + words
                              + "."
                              + Diagnosis.ADVICE))
              .orElse(input.applying()),
          Freshness.CACHED_NO_EVENTS);
    }
    return (child.kind() == Kind.STATEFUL_SET
            ? ofStatefulSet(input, child)
            : ofDeployment(input, child))
        .orElseGet(() -> ready(input, child));
  }

  /** The word that new pods are Ready must not come from a cache. */
  private static Decision ready(PlanInput input, Child child) {
    boolean known =
        child.replicas() == 0 || input.snapshot().workload().filter(Workload::isReady).isPresent();
    return Decision.rest(
        Reason.RolledOut.saying(
            input.title() + " is rolled out and available." + leftOld(input, child)),
        known ? Freshness.CACHED_NO_EVENTS : Freshness.BY_NAME);
  }

  /** By the child's own count, which is never read from a cache. */
  private static String leftOld(PlanInput input, Child child) {
    int old = child.replicas() - child.count("updatedReplicas");
    RolloutPolicy policy = RolloutPolicy.of(input, child);
    if (child.kind() != Kind.STATEFUL_SET
        || old <= 0
        || (policy.rolls() && policy.partition() == 0)) {
      return "";
    }
    return " %d of %d pod(s) still have an old template: %s"
        .formatted(
            old,
            child.replicas(),
            policy.rolls()
                ? "lower the partition of " + policy.partition() + " to update them."
                : "the strategy is OnDelete, so delete them to update them.");
  }

  private static Decision handingOver(PlanInput input, RecreateRecord record) {
    Optional<String> refusal =
        input.answers().values().stream()
            .flatMap(
                answer ->
                    answer instanceof Answer.Refused refused
                        ? Stream.of(refused.words())
                        : Stream.empty())
            .findFirst();
    if (refusal.isPresent()) {
      return Decision.await(
          Reason.WriteRefused.saying(
              "The recreate of "
                  + input.title()
                  + " cannot finish: "
                  + refusal.get()
                  + ". Allow that write; Refloat keeps trying."));
    }
    List<Pod> leaving =
        input.snapshot().pods().stream()
            .filter(pod -> pod.meta().deleting() && pod.meta().ownedBy(record.uid()))
            .toList();
    return new Diagnosis(input)
        .overdueTermination(leaving)
        .map(Decision::await)
        .or(
            () ->
                leaving.stream()
                    .findFirst()
                    .map(
                        pod ->
                            RecreateDecisions.awaiting(
                                input, record, "pod " + pod.name() + " to terminate")))
        .orElseGet(() -> RecreateDecisions.pause(input, record));
  }

  /**
   * Judged by the pods themselves: a set's status lags, and under OnDelete never looks finished.
   */
  private static Optional<Decision> ofStatefulSet(PlanInput input, Child set) {
    Ordinals ordinals = Ordinals.of(input, set);
    RolloutPolicy policy = RolloutPolicy.of(input, set);
    Diagnosis diagnosis = new Diagnosis(input);
    Optional<Standing> overdue = diagnosis.overdueTermination(input.snapshot().podsOf(set));
    if (overdue.isPresent()) {
      return overdue.map(Decision::await);
    }
    Optional<String> unavailable = ordinals.firstUnavailable();
    if (unavailable.isPresent()) {
      return Optional.of(
          FailingPod.of(input, set)
              .map(
                  failing ->
                      diagnosis
                          .ofUnboundClaim(set, failing)
                          .or(() -> diagnosis.ofTiedVolume(set, failing))
                          .orElseGet(
                              () ->
                                  diagnosis.of(
                                      failing, whyLeftAlone(set, policy, ordinals, failing.pod()))))
              .or(() -> diagnosis.refusedCreation(set))
              .map(Decision::await)
              .orElseGet(
                  () ->
                      rollingOut(
                          input, "waits for " + input.snapshot().unavailable(unavailable.get()))));
    }
    return ordinals
        .surplus()
        .map(pod -> rollingOut(input, "has yet to remove pod " + pod.name()))
        .or(
            () ->
                (set.strategy().recreates() ? ordinals.wanted() : policy.reach(ordinals))
                    .stream()
                        .filter(pod -> !pod.revision().equals(set.updateRevision()))
                        .findFirst()
                        .map(pod -> rollingOut(input, "has yet to replace pod " + pod.name())))
        .or(
            () ->
                set.count("availableReplicas") == set.replicas()
                        && set.count("replicas") == set.replicas()
                    ? Optional.empty()
                    : Optional.of(rollingOut(input, "has yet to count all its pods as available")));
  }

  private static String whyLeftAlone(Child set, RolloutPolicy policy, Ordinals ordinals, Pod pod) {
    if (pod.revision().equals(set.updateRevision())) {
      return " It is on the wanted revision, so replacing it would not help." + Diagnosis.ADVICE;
    }
    if (set.strategy().recreates()) {
      return " The strategy is Recreate: Kubernetes replaces it.";
    }
    if (!policy.rolls()) {
      return " The strategy is OnDelete: delete the pod to update it.";
    }
    return policy.reaches(ordinals, pod)
        ? " It will be replaced if it stays unready."
        : " It is below the partition: lower that to update it.";
  }

  private static Optional<Decision> ofDeployment(PlanInput input, Child deployment) {
    int replicas = deployment.replicas();
    boolean updated =
        deployment.count("updatedReplicas") == replicas && deployment.count("replicas") == replicas;
    List<Pod> pods = input.snapshot().podsOf(deployment);
    long serving = pods.stream().filter(pod -> pod.ready() && !pod.meta().deleting()).count();
    if (updated && deployment.count("availableReplicas") == replicas && serving >= replicas) {
      return Optional.empty();
    }
    if (!updated && deployment.paused()) {
      String advice =
          deployment.opened().paused() ? " Set spec.paused to false to roll it out." : "";
      return Optional.of(
          Decision.await(Reason.Paused.saying(input.title() + " is paused." + advice)));
    }
    Diagnosis diagnosis = new Diagnosis(input);
    return FailingPod.of(input, deployment)
        .map(failing -> diagnosis.of(failing, Diagnosis.ADVICE))
        .or(() -> diagnosis.refusedCreation(deployment))
        .or(() -> diagnosis.overdueTermination(pods))
        .map(Decision::await)
        .or(
            () ->
                Optional.of(
                    rollingOut(
                        input,
                        "waits for "
                            + replicas
                            + " updated pod(s) to be available"
                            + awaited(input, deployment, pods))));
  }

  private static String awaited(PlanInput input, Child deployment, List<Pod> pods) {
    return pods.stream()
        .filter(
            pod ->
                pod.meta().deleting()
                    ? deployment.recreatesPods()
                    : !pod.available(deployment.minReady(), input.now()))
        .min(Comparator.comparing((Pod pod) -> pod.meta().created()))
        .map(pod -> ", and so for " + input.snapshot().unavailable(pod.name()))
        .orElse("");
  }

  private static Decision rollingOut(PlanInput input, String what) {
    return Decision.await(
        Reason.RollingOut.saying(input.title() + " " + what + "."), Freshness.CACHED_NO_EVENTS);
  }
}
