package dev.refloat.core.status;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.FailingPod;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Fault;
import dev.refloat.workload.Pod;
import dev.refloat.workload.TemplatedClaim;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Puts into words what blocks a workload. Nothing that ticks gets in, so that waiting causes no
 * writes.
 */
record Diagnosis(RolloutContext context) {
  static final String ADVICE = " Correct the resource or remove the cause.";

  /** The kubelet needs a moment after the grace period. */
  private static final Duration SLACK = Duration.ofSeconds(3);

  /** For a claim of which no Event complains. */
  private static final Duration TO_BE_BOUND = Duration.ofMinutes(5);

  StatusMessage of(FailingPod failing, String advice) {
    Pod pod = failing.pod();
    return Reason.PodNotReady.saying(
        "Pod "
            + pod.name()
            + " of "
            + context.title()
            + " "
            + pod.trouble()
            + failing.detail().map(detail -> ": " + detail.words()).orElse("")
            + "."
            + advice);
  }

  /**
   * A claim keeps the spec that it was made with, so a corrected template does not reach it. It may
   * be given a volume at any moment, and so is the user's to delete.
   */
  Optional<StatusMessage> ofUnboundClaim(Child set, FailingPod failing) {
    Pod pod = failing.pod();
    return context.snapshot().claimsOf(set).stream()
        .filter(
            claim ->
                claim.pod().equals(pod.name())
                    && pod.node().isEmpty()
                    && !claim.live().spec().hasSourceUnlike(claim.template().spec()))
        .filter(
            claim ->
                failing.detail().isPresent()
                    || context.now().isAfter(claim.meta().created().plus(TO_BE_BOUND)))
        .filter(
            claim ->
                claim.live().volumeName().isEmpty()
                    && !claim.meta().deleting()
                    && !ClaimReplacement.of(context).awaitsData(claim.meta()))
        .max(Comparator.comparing(claim -> differences(claim).size()))
        .map(
            claim -> {
              String delete =
                  "delete the PVC, which holds no data: kubectl -n %s delete pvc %s"
                      .formatted(claim.meta().namespace(), claim.meta().name());
              return differences(claim).isEmpty()
                  ? of(
                      failing,
                      " Remove the cause; if that takes another PVC template, also " + delete)
                  : Reason.ClaimNeverBound.saying(
                      of(
                              failing,
                              " The PVC was never bound, and differs from its template in "
                                  + String.join(", ", differences(claim))
                                  + ". To have it made anew, "
                                  + delete)
                          .message());
            });
  }

  /** The scheduler's own words name neither the claim nor the node. */
  Optional<StatusMessage> ofTiedVolume(Child set, FailingPod failing) {
    Pod pod = failing.pod();
    List<Claim> claims =
        context.snapshot().claims().stream()
            .filter(claim -> pod.node().isEmpty() && pod.claims().contains(claim.meta().name()))
            .toList();
    return context
        .snapshot()
        .topology()
        .noNodeFor(claims, set.template())
        .map(
            why ->
                Reason.PodNotReady.saying(
                    "Pod "
                        + pod.name()
                        + " of "
                        + context.title()
                        + " finds no node, since "
                        + why
                        + ". It returns with its data once such a node is usable"
                        + reseedAdvice(pod)));
  }

  private String reseedAdvice(Pod pod) {
    return context.snapshot().unmanaged()
        ? "."
        : "; if it can refill from its peers instead: kubectl refloat reseed -n "
            + pod.meta().namespace()
            + " "
            + pod.name();
  }

  private static List<String> differences(TemplatedClaim claim) {
    return claim.live().spec().differencesFrom(claim.template().spec());
  }

  Optional<StatusMessage> overdueTermination(Collection<Pod> pods) {
    return pods.stream()
        // Such a pod only waits for its turn to return or for its snapshots, and not for its node.

        .filter(
            pod ->
                !(pod.onlyFinalizersLeft()
                    && !pod.meta().finalizers().isEmpty()
                    && List.of(Keys.CANARY, Keys.SNAPSHOT).containsAll(pod.meta().finalizers())))
        .filter(
            pod ->
                pod.meta()
                    .deletion()
                    .filter(due -> context.now().isAfter(due.plus(SLACK)))
                    .isPresent())
        .findFirst()
        .map(
            pod ->
                Reason.PodTerminating.saying(
                    "Pod "
                        + pod.name()
                        + " of "
                        + context.title()
                        + " is still terminating on node "
                        + pod.node()
                        + ", past its grace period"
                        + (pod.meta().finalizers().isEmpty()
                            ? ""
                            : ", with the finalizers " + pod.meta().finalizers())
                        + ". Refloat never forces that, so repair or remove the node, or see to"
                        + " what holds the pod."));
  }

  Optional<StatusMessage> refusedCreation(Child child) {
    return child
        .asDeployment()
        .flatMap(Deployment::replicaFailure)
        .or(() -> context.snapshot().facts().creationFailure())
        .map(
            words ->
                Reason.PodNotReady.saying(
                    context.title() + " cannot create a pod: " + words + "." + ADVICE));
  }

  /** For a pod on the wanted template. Only its log can tell why it crashes. */
  String advice(Pod pod) {
    return pod.fault()
        .flatMap(Fault::crashingContainer)
        .filter(any -> !context.snapshot().unmanaged())
        .map(
            container ->
                " See why: kubectl -n %s logs %s -c %s --previous"
                    .formatted(pod.meta().namespace(), pod.name(), container))
        .orElse(ADVICE);
  }
}
