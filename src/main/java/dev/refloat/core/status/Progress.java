package dev.refloat.core.status;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Answer;
import dev.refloat.core.Assessment;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.FailingPod;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says how far a child is that needs nothing from Refloat. The only place that says Ready. */
public final class Progress {

  private Progress() {}

  public static Assessment of(RolloutContext context, Child child) {
    Optional<RecreateRecord> record = context.snapshot().record();
    if (record.isPresent()) {
      return handingOver(context, record.get());
    }
    if (!child.observed()) {
      // A Deployment that cannot create its ReplicaSet never counts as having seen its spec.
      return Assessment.waiting(
              child
                  .asDeployment()
                  .flatMap(Deployment::replicaSetFailure)
                  .map(
                      words ->
                          Reason.PodNotReady.saying(
                              context.title()
                                  + " cannot create a pod: "
                                  + words
                                  + "."
                                  + Diagnosis.ADVICE))
                  .orElse(context.applying()))
          .keepingTurn(true);
    }
    return (child instanceof StatefulSet set
            ? ofStatefulSet(context, set)
            : ofDeployment(context, (Deployment) child))
        .or(() -> held(context))
        .orElseGet(() -> ready(context, child));
  }

  private static Optional<Assessment> held(RolloutContext context) {
    return context.ifResource().stream()
        .flatMap(desired -> desired.holds().stream())
        .flatMap(hold -> hold.status().stream())
        .findFirst()
        .map(Assessment::waiting);
  }

  private static Assessment ready(RolloutContext context, Child child) {
    return Assessment.atRest(
        Reason.RolledOut.saying(
            context.title() + " is rolled out and available." + leftOld(context, child)));
  }

  private static String leftOld(RolloutContext context, Child child) {
    int old = child.replicas() - child.count("updatedReplicas");
    RolloutPolicy policy = RolloutPolicy.of(context, child);
    if (child instanceof Deployment || old <= 0 || (policy.rolls() && policy.partition() == 0)) {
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

  private static Assessment handingOver(RolloutContext context, RecreateRecord record) {
    Optional<String> refusal =
        context.answers().values().stream()
            .flatMap(
                answer ->
                    answer instanceof Answer.Refused refused
                        ? Stream.of(refused.words())
                        : Stream.empty())
            .findFirst();
    if (refusal.isPresent()) {
      return Assessment.waiting(
          Reason.WriteRefused.saying(
              "The recreate of "
                  + context.title()
                  + " cannot finish: "
                  + refusal.get()
                  + ". Allow that write; Refloat keeps trying."));
    }
    List<Pod> leaving =
        context.snapshot().pods().stream()
            .filter(pod -> pod.meta().deleting() && pod.meta().ownedBy(record.uid()))
            .toList();
    return new Diagnosis(context)
        .overdueTermination(leaving)
        .map(Assessment::waiting)
        .or(
            () ->
                leaving.stream()
                    .findFirst()
                    .map(
                        pod ->
                            RecreateProgress.awaiting(
                                context, record, "pod " + pod.name() + " to terminate")))
        .orElseGet(() -> RecreateProgress.pause(context, record));
  }

  /**
   * Judged by the pods themselves: a set's status lags, and under OnDelete never looks finished.
   */
  private static Optional<Assessment> ofStatefulSet(RolloutContext context, StatefulSet set) {
    Ordinals ordinals = Ordinals.of(context, set);
    RolloutPolicy policy = RolloutPolicy.of(context, set);
    Diagnosis diagnosis = new Diagnosis(context);
    Optional<StatusMessage> overdue = diagnosis.overdueTermination(context.snapshot().podsOf(set));
    if (overdue.isPresent()) {
      return overdue.map(Assessment::waiting);
    }
    Optional<String> unavailable = ordinals.firstUnavailable();
    if (unavailable.isPresent()) {
      return Optional.of(
          FailingPod.of(context, set)
              .map(
                  failing ->
                      diagnosis
                          .ofUnboundClaim(set, failing)
                          .or(() -> diagnosis.ofTiedVolume(set, failing))
                          .orElseGet(
                              () ->
                                  diagnosis.of(
                                      failing,
                                      whyLeftAlone(
                                          diagnosis, set, policy, ordinals, failing.pod()))))
              .or(() -> diagnosis.refusedCreation(set))
              .map(Assessment::waiting)
              .orElseGet(
                  () ->
                      rollingOut(
                          context,
                          "waits for " + context.snapshot().unavailable(unavailable.get()))));
    }
    return ordinals
        .surplus()
        .map(pod -> rollingOut(context, "has yet to remove pod " + pod.name()))
        .or(
            () ->
                (set.strategy().recreates() ? ordinals.wanted() : policy.reach(ordinals))
                    .stream()
                        .filter(pod -> !set.hasUpdateRevision(pod))
                        .findFirst()
                        .map(pod -> rollingOut(context, "has yet to replace pod " + pod.name())))
        .or(
            () ->
                set.count("availableReplicas") == set.replicas()
                        && set.count("replicas") == set.replicas()
                    ? Optional.empty()
                    : Optional.of(
                        rollingOut(context, "has yet to count all its pods as available")));
  }

  private static String whyLeftAlone(
      Diagnosis diagnosis, StatefulSet set, RolloutPolicy policy, Ordinals ordinals, Pod pod) {
    if (set.hasUpdateRevision(pod)) {
      return diagnosis.advice(pod);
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

  private static Optional<Assessment> ofDeployment(RolloutContext context, Deployment deployment) {
    int replicas = deployment.replicas();
    boolean updated = deployment.isUpdated();
    List<Pod> pods = context.snapshot().podsOf(deployment);
    long serving = pods.stream().filter(pod -> pod.ready() && !pod.meta().deleting()).count();
    if (updated && deployment.count("availableReplicas") == replicas && serving >= replicas) {
      return Optional.empty();
    }
    if (deployment.isPausedHalfWay()) {
      String advice =
          deployment.opened().paused() ? " Set spec.paused to false to roll it out." : "";
      return Optional.of(
          Assessment.waiting(Reason.Paused.saying(context.title() + " is paused." + advice)));
    }
    return troubleOfPods(context, deployment)
        .map(Assessment::waiting)
        .or(
            () ->
                Optional.of(
                    rollingOut(
                        context,
                        "waits for "
                            + replicas
                            + " updated pod(s) to be available"
                            + awaited(context, deployment, pods))));
  }

  /** Names a pod that fails, cannot be created or does not end, paused or not. */
  public static Optional<StatusMessage> troubleOfPods(
      RolloutContext context, Deployment deployment) {
    Diagnosis diagnosis = new Diagnosis(context);
    return FailingPod.of(context, deployment)
        .map(failing -> diagnosis.of(failing, diagnosis.advice(failing.pod())))
        .or(() -> diagnosis.refusedCreation(deployment))
        .or(() -> diagnosis.overdueTermination(context.snapshot().podsOf(deployment)));
  }

  private static String awaited(RolloutContext context, Deployment deployment, List<Pod> pods) {
    return pods.stream()
        .filter(
            pod ->
                pod.meta().deleting()
                    ? deployment.recreatesPods()
                    : !pod.available(deployment.minReady(), context.now()))
        .min(Comparator.comparing((Pod pod) -> pod.meta().created()))
        .map(pod -> ", and so for " + context.snapshot().unavailable(pod.name()))
        .orElse("");
  }

  private static Assessment rollingOut(RolloutContext context, String what) {
    return Assessment.waiting(Reason.RollingOut.saying(context.title() + " " + what + "."));
  }
}
