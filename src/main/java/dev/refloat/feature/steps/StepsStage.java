package dev.refloat.feature.steps;

import dev.refloat.api.Notice;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Takes a change through {@code spec.rollout.steps}. It comes after the stages that a step must
 * pass.
 */
public final class StepsStage implements Stage {
  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    return Optional.of(
        new StepsProgress(
            Steps.of(rollout).advance(earlier, news),
            new ExtraPods(rollout),
            earlier.stream().allMatch(StageProgress::admitsExtraPods)));
  }

  @Override
  public List<Pod> extraPods(StagedRollout rollout) {
    return new ExtraPods(rollout).pods();
  }

  @Override
  public Optional<Instant> repeatChecksBefore(StagedRollout rollout, Duration interval) {
    return Steps.of(rollout).repeatBefore(interval);
  }
}
