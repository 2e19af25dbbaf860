package dev.refloat.plan;

import dev.refloat.api.Standing;
import dev.refloat.api.Tracking;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.disruption.StuckPods;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.status.Progress;
import dev.refloat.plan.step.Decision;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Plans for a native workload that has no resource. The object stands in for one, so that the same
 * rules decide; the only step that may come of it is the delete of a stuck pod.
 */
public final class Unmanaged {
  private Unmanaged() {}

  /** For a snapshot whose workload came from {@link Child#standIn}. */
  public static Decision next(PlanInput input) {
    Snapshot snapshot = input.snapshot();
    Child child = snapshot.child().orElseThrow();
    DesiredState desired = DesiredState.of(snapshot.workload().orElseThrow(), snapshot);
    Supplier<Decision> progress = () -> Progress.of(input, child);
    Decision decision = StuckPods.free(input, desired, child, progress).orElseGet(progress);
    return RequeueDelay.of(
        input, Planner.unlessRefused(input, Optional.empty(), decision).explained());
  }

  /** Where it stands for one who only looks, and so makes no dry run and frees nothing. */
  public static Standing standing(PlanInput input) {
    Snapshot snapshot = input.snapshot();
    Child child = snapshot.child().orElseThrow();
    DesiredState desired = DesiredState.of(snapshot.workload().orElseThrow(), snapshot);
    return StuckPods.describe(input, desired, child)
        .orElseGet(() -> Progress.of(input, child).standing());
  }

  /** For one who has not seen the rollout start, and must go by the age of its revision. */
  public static Snapshot rememberingRevision(Snapshot snapshot) {
    Child child = snapshot.child().orElseThrow();
    Tracking.Rollout rollout =
        snapshot.historyOf(child).stream()
            .map(Revision::meta)
            .filter(revision -> revision.name().equals(child.updateRevision()))
            .findFirst()
            .map(revision -> new Tracking.Rollout(revision.name(), revision.created().toString()))
            .orElse(null);
    return snapshot.with(child.standIn(WorkloadStatus.NONE.with(Tracking.ofRollout(rollout))));
  }
}
