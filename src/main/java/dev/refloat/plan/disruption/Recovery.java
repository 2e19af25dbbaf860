package dev.refloat.plan.disruption;

import dev.refloat.api.Kind;
import dev.refloat.api.Options;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.TrackingUpdate;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Frees a pod that blocks its StatefulSet from reaching the wanted revision.
 *
 * <p>A pod is stuck if it is unready on an old revision at or above the partition, and either
 * visibly broken or unready for too long. It goes only if no {@link Restraint} applies and the
 * server would take its successor. A Ready pod is never taken (rule 7).
 */
public final class Recovery {
  private final PlanInput input;
  private final DesiredState desired;
  private final Child set;
  private final Ordinals ordinals;
  private final OutdatedPods outdated;

  private Recovery(PlanInput input, DesiredState desired, Child set) {
    this.input = input;
    this.desired = desired;
    this.set = set;
    this.ordinals = Ordinals.of(input, set);
    this.outdated = new OutdatedPods(input, set);
  }

  /** Empty if no pod is stuck. */
  public static Optional<Decision> freeStuckPod(
      PlanInput input, DesiredState desired, Child set, RecreateSet recreate) {
    return of(input, desired, set).flatMap(recovery -> recovery.decide(recreate));
  }

  /** The lowest stuck pod and the cure, for one who only looks. */
  public static Optional<Standing> describe(PlanInput input, DesiredState desired, Child set) {
    return of(input, desired, set)
        .flatMap(
            recovery ->
                recovery.stuck().stream()
                    .findFirst()
                    .map(pod -> new Restraint(input, set, recovery.ordinals, pod).cure()));
  }

  private static Optional<Recovery> of(PlanInput input, DesiredState desired, Child set) {
    return set.kind() == Kind.STATEFUL_SET && set.observed() && set.rollsByItself()
        ? Optional.of(new Recovery(input, desired, set))
        : Optional.empty();
  }

  private List<Pod> stuck() {
    return ordinals.fromPartition().stream().filter(this::isStuck).toList();
  }

  private Optional<Decision> decide(RecreateSet recreate) {
    List<Pod> stuck = stuck();
    // The highest: a Parallel set's controller may be about to take that one, and no second must
    // go.
    return stuck.stream()
        .filter(pod -> restraint(pod).isEmpty())
        .reduce((lower, higher) -> higher)
        .map(pod -> free(pod, recreate))
        .or(() -> stuck.stream().findFirst().flatMap(this::restraint).map(Decision::await));
  }

  private boolean isStuck(Pod pod) {
    if (pod.ready()
        || pod.meta().deleting()
        || (pod.revision().equals(set.updateRevision()) && !outdated.isOutdated(pod))) {
      return false;
    }
    Instant since =
        Collections.max(
            List.of(pod.since(), TrackingUpdate.rolloutStart(input, desired.workload(), set)));
    return pod.visiblyBroken()
        || !input.now().isBefore(since.plus(desired.workload().options().stuckAfter()));
  }

  private Optional<Standing> restraint(Pod pod) {
    return new Restraint(input, set, ordinals, pod).first(desired);
  }

  private Decision free(Pod pod, RecreateSet recreate) {
    Admission admission = new Admission(input, desired.workload());
    return admission
        .ofPod(set, Optional.of(pod))
        .or(() -> admission.ofMissingClaims(set, pod.name()))
        .or(
            () ->
                admission.ofDeletion(new Step.TryDeletePod(pod.meta()), "Stuck pod " + pod.name()))
        .orElseGet(
            () ->
                desired.workload().options().recoveryStrategy()
                        == Options.RecoveryStrategy.ReplacePod
                    ? deletePod(input, pod, "")
                    : recreate.free(input, desired, set, pod));
  }

  public static Decision deletePod(PlanInput input, Pod pod, String note) {
    String message =
        "Deleted pod "
            + pod.name()
            + " of "
            + input.title()
            + ", which "
            + pod.trouble()
            + " on old revision "
            + pod.revision()
            + "."
            + note;
    return Decision.take(new Step.DeletePod(pod.meta()), Reason.Recovering.saying(message))
        .announcing(Notice.Action.StuckPodDeleted, message);
  }
}
