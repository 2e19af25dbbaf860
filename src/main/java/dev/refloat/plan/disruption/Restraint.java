package dev.refloat.plan.disruption;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Options;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.TrackingUpdate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules that keep a stuck pod from being deleted. The one that applies shows in status. */
public record Restraint(PlanInput input, Child set, Ordinals ordinals, Pod pod) {
  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(30);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(10);

  Optional<Standing> first(DesiredState desired) {
    return unsafe()
        .or(() -> someoneMustCreateIt(desired))
        .or(
            () ->
                pod.visiblyBroken()
                    ? successorMustHaveAChance(desired.workload().options().stuckAfter())
                    : slowPodsGoOneAtATime())
        .or(() -> switchedOff(desired))
        .or(() -> backOff(desired.workload()));
  }

  /** The rules that must hold at the very moment of the delete. */
  public Optional<Standing> unsafe() {
    return nodeMustBeReady()
        .or(this::mustReturnNow)
        .or(this::mustReturnUpdated)
        .or(this::claimsMustOutliveIt);
  }

  /** What a person can do about the pod. */
  Standing cure() {
    return unsafe()
        .orElseGet(
            () ->
                standing(
                    Reason.PodStuck,
                    "Free it with kubectl -n %1$s delete pod %2$s, or have Refloat do so from now on: kubectl -n %1$s label sts %3$s %4$s=true"
                        .formatted(
                            set.meta().namespace(), pod.name(), set.meta().name(), Keys.RECOVER)));
  }

  /** On a lost node the pod may be healthy and writing, and its delete would never finish. */
  private Optional<Standing> nodeMustBeReady() {
    return when(
        input.snapshot().surroundings().unreadyNodes().contains(pod.node()),
        Reason.NodeNotReady,
        "Its node "
            + pod.node()
            + " is not Ready, so it is left alone. Repair or remove the node.");
  }

  private Optional<Standing> mustReturnNow() {
    return ordinals.wouldReturnNow(pod)
        ? Optional.empty()
        : ordinals
            .firstUnavailable()
            .map(
                lower ->
                    standing(
                        Reason.RecoveryWaiting,
                        "It would not be created again before "
                            + input.snapshot().unavailable(lower)
                            + ". It will be replaced once "
                            + lower
                            + " is available."));
  }

  private Optional<Standing> mustReturnUpdated() {
    return when(
        !ordinals.wouldReturnUpdated(pod),
        Reason.PodStuck,
        "With no spec.updateStrategy.rollingUpdate it would return on revision "
            + set.currentRevision()
            + " and not the wanted one, so it is left alone. Set rollingUpdate.partition to 0,"
            + " which restarts nothing.");
  }

  private Optional<Standing> claimsMustOutliveIt() {
    return claimThatWouldGo(input.snapshot(), set, pod)
        .map(
            claim ->
                standing(
                    Reason.PodStuck,
                    "Its claim "
                        + claim
                        + " would go with it, so it is left alone. Save the data, then delete the"
                        + " pod."));
  }

  /** Rule 1: a claim that is being deleted, or that the pod owns, lives only as long as the pod. */
  static Optional<String> claimThatWouldGo(Snapshot snapshot, Child set, Pod pod) {
    List<String> templated =
        set.claimTemplateNames().stream().map(name -> name + "-" + pod.name()).toList();
    return snapshot.claims().stream()
        .map(Claim::meta)
        .filter(
            claim ->
                claim.deleting()
                    ? pod.claims().contains(claim.name()) || templated.contains(claim.name())
                    : claim.ownedBy(pod.meta().uid()) && templated.contains(claim.name()))
        .map(Meta::name)
        .findFirst();
  }

  /**
   * Beyond a pod that lacks a claim only Refloat could bring it back, and here it may create no
   * pods.
   */
  private Optional<Standing> someoneMustCreateIt(DesiredState desired) {
    return when(
        new OutdatedPods(input, set).beyondController(pod.name())
            && (input.snapshot().unmanaged()
                || !desired.workload().options().checkPodAdmission()
                || set.partition() > 0),
        Reason.RecoveryWaiting,
        "It would not be created again while a lower pod lacks a claim. Delete those pods, lowest"
            + " first.");
  }

  /** A pod that has just crashed may come round; on a revision that fails everywhere it cannot. */
  private Optional<Standing> successorMustHaveAChance(Duration patience) {
    Predicate<Pod> longUnready = other -> !input.now().isBefore(other.since().plus(patience));
    boolean revisionFails =
        updated().noneMatch(Pod::ready)
            && updated().anyMatch(other -> other.fault().isPresent() || longUnready.test(other));
    return when(
        revisionFails && !longUnready.test(pod),
        Reason.RecoveryWaiting,
        "No pod works on the wanted revision either, so it is given recovery.stuckAfterSeconds to"
            + " come round. Correct or revert the template.");
  }

  /** A pod that is merely slow may be replaying a log, and so may its peers. */
  private Optional<Standing> slowPodsGoOneAtATime() {
    // Under OrderedReady a higher pod that is gone cannot return before this one is Ready.
    boolean replacing =
        set.parallel()
            && (!ordinals.complete()
                || ordinals.wanted().stream().anyMatch(other -> other.meta().deleting()));
    return when(
        replacing || !updated().allMatch(Pod::ready),
        Reason.RecoveryWaiting,
        "Pods that show no fault are replaced one at a time. It will go once the pods on the wanted"
            + " revision are Ready.");
  }

  private Stream<Pod> updated() {
    OutdatedPods outdated = new OutdatedPods(input, set);
    return ordinals.wanted().stream()
        .filter(
            other -> other.revision().equals(set.updateRevision()) && !outdated.isOutdated(other));
  }

  private Optional<Standing> switchedOff(DesiredState desired) {
    return when(
            desired.suspended(),
            Reason.Suspended,
            "Refloat is suspended. Remove the annotation " + Keys.SUSPEND + " to free it.")
        .or(
            () ->
                when(
                    desired.workload().options().recoveryStrategy()
                        == Options.RecoveryStrategy.None,
                    Reason.PodStuck,
                    "spec.recovery.strategy is None. Delete the pod, or choose another strategy."));
  }

  private Optional<Standing> backOff(Workload workload) {
    return TrackingUpdate.lastAttempt(workload, set, pod.name())
        .flatMap(
            attempt -> {
              Duration doubled =
                  FIRST_BACK_OFF.multipliedBy(1L << Math.min(attempt.count() - 1, 10));
              Instant next =
                  Instant.parse(attempt.at())
                      .plus(Collections.min(List.of(doubled, LONGEST_BACK_OFF)));
              return when(
                  input.now().isBefore(next),
                  Reason.RecoveryBackOff,
                  "Freeing it did not help, after "
                      + attempt.count()
                      + " attempt(s); the next is at "
                      + next.truncatedTo(ChronoUnit.SECONDS)
                      + ". Look for a policy that changes or protects the pod.");
            });
  }

  private Optional<Standing> when(boolean applies, Reason reason, String consequence) {
    return applies ? Optional.of(standing(reason, consequence)) : Optional.empty();
  }

  private Standing standing(Reason reason, String consequence) {
    return reason.saying(
        "Pod "
            + pod.name()
            + " of "
            + input.title()
            + " is stuck on old revision "
            + pod.revision()
            + ": it "
            + pod.trouble()
            + ". "
            + consequence);
  }
}
