package dev.refloat.feature.steps;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.Text;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import java.util.List;
import java.util.Optional;

/** A Deployment's extra pods on the new template. */
record ExtraPods(StagedRollout rollout) {
  private String attempt() {
    return Text.digest(rollout.state().id(), Helpers.CANARY);
  }

  Optional<Revision> set() {
    return rollout.helperObjects().canarySets().stream()
        .filter(set -> attempt().equals(set.meta().labels().get(Keys.ATTEMPT)))
        .filter(set -> set.meta().controlledBy(rollout.workload().meta().uid()))
        .findFirst();
  }

  /** They count only until the Deployment's own rollout has begun. */
  List<Pod> pods() {
    return set()
        .filter(any -> !rollout.state().opened())
        .map(rollout.helperObjects()::podsOf)
        .orElse(List.of())
        .stream()
        .filter(pod -> !pod.meta().deleting())
        .toList();
  }

  /**
   * How many stay while the Deployment's own rollout runs: one goes for each of its new pods that
   * is available. If such a pod finds no room, the extra pods may be what takes it, so only those
   * stay that stand in for an unavailable one.
   */
  int stillNeeded() {
    int now = set().map(Revision::replicas).orElse(0);
    int replicas = rollout.child().replicas();
    int most = Steps.all(rollout).stream().mapToInt(step -> step.pods(replicas)).max().orElse(0);
    int notMadeUpFor = most - rollout.available(rollout.change().updated()).size();
    boolean noRoom =
        rollout.child().asDeployment().flatMap(Deployment::replicaFailure).isPresent()
            || rollout.change().updated().stream()
                .anyMatch(pod -> pod.node().isEmpty() && pod.visiblyBroken());
    int down = replicas - rollout.available(rollout.pods()).size();
    return Math.max(0, Math.min(now, noRoom ? Math.min(notMadeUpFor, down) : notMadeUpFor));
  }

  Optional<Action> scaleTo(int pods) {
    Child child = rollout.child();
    if (set().isEmpty()) {
      CanarySet wanted =
          new CanarySet(
              rollout.owner(),
              attempt(),
              child.selector(),
              child.template(),
              (int) child.minReady().toSeconds());
      // Those of an earlier release go first, or the two together would exceed the step.
      boolean alone =
          rollout.helperObjects().canarySets().stream()
              .map(Revision::meta)
              .noneMatch(
                  other ->
                      !other.deleting() && other.controlledBy(rollout.workload().meta().uid()));
      return Optional.<Action>of(wanted.create(pods)).filter(any -> pods > 0 && alone);
    }
    return set()
        .filter(set -> set.replicas() != pods)
        .map(set -> CanarySet.scale(set.meta(), pods));
  }

  Optional<Objection> trouble() {
    return fault()
        .map(
            words ->
                Objection.lasting(
                    Reason.PodNotReady, words + ". Correct the resource or remove the cause."));
  }

  Optional<String> fault() {
    return pods().stream()
        .filter(Pod::failing)
        .findFirst()
        .map(pod -> "Canary pod " + pod.name() + " " + pod.trouble())
        .or(
            () ->
                set()
                    .flatMap(Revision::replicaFailure)
                    .map(words -> "A canary pod cannot be created: " + words));
  }
}
