package dev.refloat.feature.steps;

import dev.refloat.api.StepSpec;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Keeps an outage of the operator from ending a step's pause. A canary may have crashed or failed
 * its checks while the operator was down, and look well again by now.
 */
final class PauseAfterOutage {
  /** A pod's time comes from its node's clock, which may be ahead of the operator's. */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

  private PauseAfterOutage() {}

  /** Whether the step has lacked a Ready pod since its pause began, unseen by the operator. */
  static boolean lostAPod(StagedRollout rollout, StepSpec step, Instant start) {
    if (step.pause().isZero() || !rollout.context().workingSince().isAfter(start)) {
      return false;
    }
    Duration soFar = Duration.between(start.plus(CLOCK_SKEW), rollout.now());
    long steady =
        rollout.onNewTemplate().stream().filter(pod -> pod.available(soFar, rollout.now())).count();
    return steady < step.pods(rollout.child().replicas());
  }

  /**
   * Moves the start of the pause by the time in which its checks were due and the operator was
   * down. The pause does not start again, or an operator that restarts often would never end it.
   */
  static Instant shiftedStart(
      StagedRollout rollout, StepSpec step, Instant start, List<StageProgress> earlier) {
    Instant back = rollout.context().workingSince();
    return earlier.stream()
        .flatMap(stage -> stage.checkDueAt().stream())
        .map(due -> due.isBefore(start) ? start : due)
        .filter(due -> due.isBefore(back) && due.isBefore(start.plus(step.pause())))
        .findFirst()
        .map(due -> start.plus(Duration.between(due, back)))
        .orElse(start);
  }
}
