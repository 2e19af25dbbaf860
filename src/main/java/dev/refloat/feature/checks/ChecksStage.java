package dev.refloat.feature.checks;

import dev.refloat.api.Notice;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import java.util.List;
import java.util.Optional;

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
                        rollout.onNewTemplate(),
                        rollout.repeatChecksBefore(check.interval()),
                        news))
            .toList();
    return Optional.of(Checks.of(rollout, runs));
  }
}
