package dev.refloat.gate;

import dev.refloat.core.Action;
import dev.refloat.core.rollout.MaxUnavailableSupport;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether Kubernetes' controller may roll a StatefulSet, and which pods Refloat must then
 * take itself.
 */
public final class NativeRollout {
  private NativeRollout() {}

  /** Why the child must be closed, to follow "because"; empty if it may be as its resource says. */
  static Optional<String> reasonToClose(SetRollout rollout, List<Candidate> candidates) {
    RolloutPolicy policy = rollout.policy();
    if (!policy.rolls()) {
      return Optional.empty();
    }
    if (policy.gated() || policy.paused()) {
      return Optional.of(policy.gated() ? "it has spec.rollout" : "it is paused");
    }
    Optional<String> forWork =
        rollout.context().features().first(WhileStopped.class, work -> work.reasonToClose(rollout));
    if (forWork.isPresent()) {
      return forWork;
    }
    if (rollout.desired().goesBack(rollout.set()) && takesReadyPod(rollout)) {
      return Optional.of("its earlier template must show that it can still start");
    }
    if (rollout.ordinals().wanted().stream()
        .anyMatch(
            pod -> rollout.ordinals().moves(pod) && policy.reaches(rollout.ordinals(), pod))) {
      return Optional.of("its data is to be moved");
    }
    if (rollout.underWay()
        && rollout.set().closed()
        && (!rollout.onOldRevision().isEmpty() || rollout.awaitsLostPod())) {
      return Optional.of("its rollout is not over");
    }
    return candidates.stream()
        .filter(
            candidate ->
                candidate.cause().comesBack() && !rollout.onWantedRevision(candidate.pod()))
        .flatMap(
            candidate ->
                Rules.closingGate(candidate, rollout)
                    .map(
                        rule ->
                            "Kubernetes could take pod "
                                + candidate.pod().name()
                                + " against the rule "
                                + rule)
                    .stream())
        .findFirst()
        .or(
            () ->
                UnsafeRestart.of(rollout)
                    .map(
                        block ->
                            "a restart would take pod "
                                + block.candidate().pod().name()
                                + " against the rule "
                                + block.ruleName()));
  }

  /**
   * Whether the rollout would replace a Ready pod. A template that is not written yet has no
   * updateRevision, so the pods that already have it are found by the template that their revision
   * was asked for.
   */
  private static boolean takesReadyPod(SetRollout rollout) {
    StatefulSet set = rollout.set();
    List<String> kept =
        rollout.context().snapshot().history().stream()
            .filter(
                revision ->
                    !rollout.underWay()
                        && revision.askedTemplate(set.kind()).equals(set.lastApplied().template()))
            .map(revision -> revision.meta().name())
            .toList();
    return rollout.onOldRevision().stream()
        .anyMatch(pod -> pod.ready() && !kept.contains(pod.revision()));
  }

  /** Whether it falls to Refloat to take this pod of an open set. */
  static boolean leaves(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready()) {
      return candidate.stuck() || candidate.cause().isRequested();
    }
    if (candidate.cause().takenByController()) {
      return MaxUnavailableSupport.rollsInBatches(rollout.context(), rollout.set())
          && rollout.policy().maxUnavailable() > 1
          && !rollout.desired().suspended();
    }
    // The controller's own rollout comes first, so that no pod is replaced twice.
    return rollout.outdated().blocksController() || rollout.onOldRevision().isEmpty();
  }

  /**
   * A server whose feature gate was turned off keeps a stored maxUnavailable and ignores it. Only a
   * dry run that creates a new set shows that, so this returns one until it is answered.
   */
  static Optional<Action.DryRun> question(SetRollout rollout) {
    StatefulSet set = rollout.set();
    return Optional.of(rollout)
        .filter(
            any ->
                set.strategy().maxUnavailable().isSet()
                    && rollout.policy().maxUnavailable() > 1
                    && !rollout.onOldRevision().isEmpty())
        .map(any -> MaxUnavailableSupport.asNew(set))
        .filter(dryRun -> !rollout.context().answers().containsKey(dryRun));
  }
}
