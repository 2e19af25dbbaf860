package dev.refloat.feature.checks;

import dev.refloat.api.Notice;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/** Puts the checks to the pods of a rollback, and has a pod that fails them go back first. */
public final class RollbackChecksStage implements Stage, PodOrder {
  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    return RollbackChecks.advance(rollout);
  }

  @Override
  public boolean goesFirst(Pod pod, SetRollout rollout) {
    return rollout
        .stage(RollbackChecks.class)
        .filter(checks -> checks.left().failsOn(pod))
        .isPresent();
  }
}
