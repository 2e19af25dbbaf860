package dev.refloat.gate;

import dev.refloat.core.Objection;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.StageProgress;
import java.util.Optional;

/**
 * A rule of {@code spec.rollout}. It applies to Ready pods. An unready pod costs no availability,
 * so it is exempt, with some exceptions. It waits while a stage is running something against it, or
 * while it may merely be starting and the release is unproven. And while a stage holds, it waits
 * until {@code stuckAfterSeconds} have passed and no other pod is being replaced.
 */
public interface StageRule extends Rule {
  Optional<Objection> hold(Candidate candidate, SetRollout rollout, CanaryProgress stages);

  @Override
  default Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return rollout
        .stages()
        .filter(
            any -> candidate.cause().comesBack() && !rollout.updated().contains(candidate.pod()))
        .filter(
            stages ->
                candidate.ready()
                    || (!candidate.stuck() && stages.limitsRelease())
                    || stages.any(stage -> stage.runsAgainst(candidate.pod()))
                    || (stages.any(StageProgress::holds) && !waitedEnough(candidate, rollout)))
        .flatMap(stages -> hold(candidate, rollout, stages));
  }

  private static boolean waitedEnough(Candidate candidate, SetRollout rollout) {
    return candidate.unreadyForStuckAfter(rollout) && !rollout.replacing();
  }
}
