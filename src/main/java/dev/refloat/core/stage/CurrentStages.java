package dev.refloat.core.stage;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.Keys;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Pause;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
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
  public static Optional<CanaryProgress> of(RolloutContext context, Child child) {
    return context.once(CanaryProgress.class, child, () -> workOut(context, child));
  }

  private static Optional<CanaryProgress> workOut(RolloutContext context, Child child) {
    if (!(context.workload().hasStages() || context.desired().goesBack(child))
        || context.desired().unusable()
        || !context.desired().owns(child)
        || !child.observed()
        || child.meta().annotation(Keys.INTERIM).isPresent()) {
      return Optional.empty();
    }
    RolloutPolicy policy = RolloutPolicy.of(context, child);
    boolean halted =
        context.desired().suspended()
            || !policy.rolls()
            || Pause.of(context.snapshot())
                .holds(child.asStatefulSet().flatMap(StatefulSet::promotion));
    PodChange change =
        child instanceof StatefulSet set
            ? ofSet(context, set, halted)
            : ofDeployment(context, child, halted);
    return context.workload().hasStages() || change.needsTrialOfWayBack()
        ? Optional.of(new CanaryProgress(context, child, unlessAsleep(context, child, change)))
        : Optional.empty();
  }

  /**
   * At zero the child has the last good template. That must not make the stages forget the release
   * that is under way.
   */
  private static PodChange unlessAsleep(RolloutContext context, Child child, PodChange change) {
    Tracking tracking = context.trackingIgnoringCrash();
    StageTracking stored = tracking.stages();
    if (stored == null) {
      return change;
    }
    DesiredState desired = context.desired();
    boolean waking =
        (stored.staged() || tracking.releaseHasBegun())
            && desired.asksForUnproven()
            && tracking.isGood(child.digests())
            && !child.lastApplied().template().equals(desired.asked().template());
    return child.replicas() == 0 || waking ? change.asleepAt(stored.change()) : change;
  }

  public static Optional<CanaryProgress> of(RolloutContext context) {
    return context
        .ifResource()
        .flatMap(any -> context.snapshot().child())
        .flatMap(child -> of(context, child));
  }

  private static PodChange ofSet(RolloutContext context, StatefulSet set, boolean halted) {
    Ordinals ordinals = Ordinals.of(context, set);
    OutdatedPods lacking = new OutdatedPods(set, ordinals);
    RolloutPolicy policy = RolloutPolicy.of(context, set);
    Predicate<Pod> updated = lacking.upToDate(set::hasUpdateRevision);
    List<Pod> pods = ordinals.wanted().stream().filter(pod -> !pod.meta().deleting()).toList();
    List<Pod> outdated = pods.stream().filter(updated.negate()).toList();
    List<String> onOld =
        outdated.stream()
            .map(Pod::revision)
            .filter(revision -> !revision.equals(set.updateRevision()))
            .toList();
    boolean leavesRest =
        context.desired().rolledBack().isPresent()
            && (set.meta().annotation(Keys.REPLACING).isPresent()
                || !ClaimReplacement.of(context).toReplace(context, set).isEmpty());
    boolean onlyMoves =
        onOld.isEmpty() && !outdated.isEmpty() && outdated.stream().allMatch(ordinals::moves);
    // What a rollback leaves undone is a change of its own, which must pass the stages if it goes
    // on.
    return new PodChange(
        digest(set.updateRevision() + (leavesRest ? " stopped" : ""), set, context),
        set.updateRevision(),
        // Under OnDelete currentRevision may be long past.
        onOld.contains(set.currentRevision()) ? digest(set.currentRevision(), set, context) : "",
        hasTemplateOfRollback(context, set)
            || (!onOld.isEmpty() && (returnsFromCrash(context, set) || undoesToGood(context, set))),
        context.desired().goesBack(set),
        pods.stream().filter(updated).toList(),
        outdated,
        outdated.stream().filter(pod -> policy.reaches(ordinals, pod)).toList(),
        halted,
        onlyMoves ? Occasion.MOVE : Occasion.RELEASE,
        false,
        leavesRest);
  }

  /**
   * A move may keep the rollback from the set for a while. The aborted template must not count as
   * good meanwhile.
   */
  private static boolean hasTemplateOfRollback(RolloutContext context, StatefulSet set) {
    return context
        .desired()
        .rolledBack()
        .filter(note -> note.template().equals(set.lastApplied().template()))
        .isPresent();
  }

  /** Once that template is the good one again, a restart or a move of its pods is a new change. */
  private static boolean undoesToGood(RolloutContext context, Child child) {
    return context.desired().undoesToGood(child.lastApplied().template())
        && !context.workload().status().tracking().isGood(child.digests());
  }

  /**
   * The stages still have the crashed template as proven, so a return to the good one before it
   * counts as a rollback.
   */
  private static boolean returnsFromCrash(RolloutContext context, StatefulSet set) {
    Tracking tracking = context.workload().status().tracking();
    return tracking.proof() != null && tracking.proof().crashed() && tracking.isGood(set.digests());
  }

  /** No revision shows the Service and the claims. */
  private static String digest(String revision, StatefulSet set, RolloutContext context) {
    boolean copies = ClaimReplacement.of(context).isOn(context);
    return Text.digest(
        revision,
        set.serviceName(),
        set.claimTemplates().stream()
            .map(template -> template.name() + (copies ? template.spec().digest() : ""))
            .sorted()
            .collect(joining(" ")));
  }

  /** While it is paused it has no ReplicaSet for a new template, and so no name for it. */
  private static PodChange ofDeployment(RolloutContext context, Child deployment, boolean halted) {
    List<Pod> outdated = context.snapshot().oldPodsOf(deployment);
    Set<Pod> old = Set.copyOf(outdated);
    List<Pod> updated =
        context.snapshot().podsOf(deployment).stream()
            .filter(pod -> !pod.meta().deleting() && !old.contains(pod))
            .toList();
    String digest = deployment.template().digest();
    return new PodChange(
        digest,
        digest,
        "",
        context.desired().rolledBack().isPresent()
            || undoesToGood(context, deployment)
            || (context.workload().status().tracking().isGood(deployment.digests())
                && !GoodTemplate.wasOverwritten(context.snapshot(), deployment)),
        context.desired().goesBack(deployment),
        updated,
        outdated,
        outdated,
        halted,
        Occasion.RELEASE,
        false,
        false);
  }
}
