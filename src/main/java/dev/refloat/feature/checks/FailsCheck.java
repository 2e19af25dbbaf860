package dev.refloat.feature.checks;

import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;

/** The pod started during a release that was reverted, and may still run on that one's config. */
public final class FailsCheck implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.stages().map(CanaryProgress::toRestart).orElse(List.of()).stream()
        .filter(pod -> rollout.policy().reaches(rollout.ordinals(), pod))
        .toList();
  }

  @Override
  public String purpose() {
    return CanaryProgress.RESTART_PURPOSE;
  }
}
