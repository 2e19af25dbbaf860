package dev.refloat.plan.disruption.candidate;

import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.rollout.stage.Stages;
import java.util.List;

/** The pod started during a release that was reverted, and may still run on that one's config. */
public final class FailsCheck implements Cause {
  public static final String PURPOSE = "start anew, since it fails a check after a revert";

  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.stages().map(Stages::toRestart).orElse(List.of()).stream()
        .filter(pod -> rollout.policy().reaches(rollout.ordinals(), pod))
        .toList();
  }

  @Override
  public String purpose() {
    return PURPOSE;
  }
}
