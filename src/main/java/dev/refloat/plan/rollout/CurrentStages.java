package dev.refloat.plan.rollout;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.stage.PodChange;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.render.Promotion;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Tells the stages what a child's pods are to get. */
public final class CurrentStages {
  private CurrentStages() {}

  /**
   * Empty for a resource with no stages and no rollback to try, while they cannot be read whole,
   * and while the child does not show what its pods are to get.
   */
  public static Optional<Stages> of(PlanInput input, DesiredState desired, Child child) {
    if (!(desired.workload().hasStages() || desired.goesBack(child))
        || desired.unusable()
        || !desired.owns(child)
        || !child.observed()
        || child.meta().annotation(Keys.INTERIM).isPresent()) {
      return Optional.empty();
    }
    RolloutPolicy policy = RolloutPolicy.of(input, child);
    boolean halted =
        desired.suspended()
            || !policy.rolls()
            || (policy.paused() && child.promotion().filter(Promotion::paused).isEmpty());
    PodChange change =
        child.kind() == Kind.STATEFUL_SET
            ? ofSet(input, desired, child, halted)
            : ofDeployment(input, desired, child, halted);
    return desired.workload().hasStages() || change.needsTrialOfWayBack()
        ? Optional.of(new Stages(input, desired, child, change))
        : Optional.empty();
  }

  public static Optional<Stages> of(PlanInput input) {
    Snapshot snapshot = input.snapshot();
    return snapshot
        .workload()
        .flatMap(
            workload ->
                snapshot
                    .child()
                    .flatMap(child -> of(input, DesiredState.of(workload, snapshot), child)));
  }

  private static PodChange ofSet(PlanInput input, DesiredState desired, Child set, boolean halted) {
    Ordinals ordinals = Ordinals.of(input, set);
    OutdatedPods lacking = new OutdatedPods(set, ordinals);
    RolloutPolicy policy = RolloutPolicy.of(input, set);
    Predicate<Pod> updated =
        pod -> pod.revision().equals(set.updateRevision()) && !lacking.isOutdated(pod);
    List<Pod> pods = ordinals.wanted().stream().filter(pod -> !pod.meta().deleting()).toList();
    List<Pod> outdated = pods.stream().filter(updated.negate()).toList();
    List<String> onOld =
        outdated.stream()
            .map(Pod::revision)
            .filter(revision -> !revision.equals(set.updateRevision()))
            .toList();
    return new PodChange(
        digest(set.updateRevision(), set, desired),
        set.updateRevision(),
        // Under OnDelete currentRevision may be long past.
        onOld.contains(set.currentRevision()) ? digest(set.currentRevision(), set, desired) : "",
        desired.rolledBack().isPresent() || (!onOld.isEmpty() && returnsFromCrash(desired, set)),
        desired.goesBack(set),
        pods.stream().filter(updated).toList(),
        outdated,
        outdated.stream().filter(pod -> policy.reaches(ordinals, pod)).toList(),
        halted);
  }

  /**
   * The stages still have the crashed template as proven, so a return to the good one before it
   * counts as a rollback.
   */
  private static boolean returnsFromCrash(DesiredState desired, Child set) {
    Tracking tracking = desired.workload().status().tracking();
    return tracking.proof() != null && tracking.proof().crashed() && tracking.isGood(set.digests());
  }

  /** No revision shows the Service and the claims. */
  private static String digest(String revision, Child set, DesiredState desired) {
    boolean copies = desired.workload().options().storage().copies();
    return Text.digest(
        revision,
        set.serviceName(),
        set.claimTemplates().stream()
            .map(template -> template.name() + (copies ? template.spec().digest() : ""))
            .sorted()
            .collect(joining(" ")));
  }

  /** While it is paused it has no ReplicaSet for a new template, and so no name for it. */
  private static PodChange ofDeployment(
      PlanInput input, DesiredState desired, Child deployment, boolean halted) {
    List<Pod> outdated = input.snapshot().oldPodsOf(deployment);
    Set<Pod> old = Set.copyOf(outdated);
    List<Pod> updated =
        input.snapshot().podsOf(deployment).stream()
            .filter(pod -> !pod.meta().deleting() && !old.contains(pod))
            .toList();
    String digest = deployment.template().digest();
    return new PodChange(
        digest,
        digest,
        "",
        desired.rolledBack().isPresent()
            || desired.workload().status().tracking().isGood(deployment.digests()),
        desired.goesBack(deployment),
        updated,
        outdated,
        outdated,
        halted);
  }
}
