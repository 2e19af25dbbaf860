package dev.refloat.feature.checks;

import dev.refloat.api.Notice;
import dev.refloat.api.ScalingState;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts the questions of {@code spec.rollout.checks} to the pods. */
public final class ChecksStage implements Stage {
  @Override
  public StagedRollout reopen(StagedRollout rollout) {
    return Recheck.beginIfDue(rollout);
  }

  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    List<CheckRun> runs =
        rollout.spec().checks().stream()
            .map(
                check ->
                    CheckRun.advance(
                        rollout,
                        check,
                        toCheck(rollout),
                        rollout.repeatChecksBefore(check.interval()),
                        news))
            .toList();
    return Optional.of(Checks.of(rollout, runs));
  }

  /**
   * A pod that has the template and lacks only its move goes next, and is checked after that. But a
   * joining member goes before it, and must not get a template that no pod has passed the checks
   * on.
   */
  private static List<Pod> toCheck(StagedRollout rollout) {
    ScalingState scaling = rollout.state().scaling();
    List<Pod> outdated = rollout.change().outdated();
    List<Pod> unmoved =
        outdated.stream()
            .filter(pod -> pod.revision().equals(rollout.change().revision()))
            .toList();
    boolean memberJoinsFirst =
        scaling != null && scaling.member() != null && unmoved.size() < outdated.size();
    return memberJoinsFirst
        ? Stream.concat(rollout.onNewTemplate().stream(), unmoved.stream()).toList()
        : rollout.onNewTemplate();
  }
}
