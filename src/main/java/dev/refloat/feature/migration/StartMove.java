package dev.refloat.feature.migration;

import dev.refloat.core.Act;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.drive.WhileWaiting;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.stage.StageWork;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/**
 * Begins a move, a restore or a reseed: for the pod that the gate names, or at rest for the PVCs
 * that a scale-down has left.
 */
public final class StartMove implements WhileWaiting {
  @Override
  public Optional<Outcome> work(Waiting waiting) {
    return start(waiting)
        .map(MoveStep::outcome)
        .filter(outcome -> !(outcome instanceof Wait))
        .map(
            outcome ->
                outcome instanceof Act
                    ? waiting.rollout().persistFirst().orElse(outcome)
                    : outcome);
  }

  /** A move that cannot begin holds the rollout. */
  @Override
  public Optional<Assessment> explain(Waiting waiting) {
    return start(waiting).map(step -> Assessment.waiting(step.outcome().status()));
  }

  private static Optional<MoveStep> start(Waiting waiting) {
    RolloutContext context = waiting.context();
    if (!(waiting.child() instanceof StatefulSet set)
        || context.desired().suspended()
        || context.snapshot().record().isPresent()
        || waiting.stageWork().flatMap(StageWork::write).isPresent()) {
      return Optional.empty();
    }
    Pod next = waiting.toPrepare().get(CopyIsReady.class);
    if (next != null) {
      return new SwapStart(
              new DataMover(context, waiting.status().blocker(), ClaimSource.Copy), set)
          .of(next.name());
    }
    RolloutPolicy policy = RolloutPolicy.of(context, set);
    return Storage.concerns(context.workload())
            && context.desired().rolledBack().isEmpty()
            && waiting.status().ready()
            && policy.rolls()
            && !policy.paused()
        ? new SwapStart(new DataMover(context), set).ofLeftClaims()
        : Optional.empty();
  }
}
