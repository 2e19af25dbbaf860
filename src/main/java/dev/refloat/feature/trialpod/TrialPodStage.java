package dev.refloat.feature.trialpod;

import dev.refloat.api.Notice;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import java.util.List;
import java.util.Optional;

/**
 * Starts a pod on the new template that runs nothing, to see whether the kubelet could start a real
 * one.
 */
public final class TrialPodStage implements Stage {
  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    return Optional.of(TrialPod.advance(rollout, news));
  }
}
