package dev.refloat.feature.leader;

import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** Just before a Ready pod goes, asks who leads. If that pod does, it must hand over first. */
public final class StepDown implements Preparation {
  private static final LeaderLast RULE = new LeaderLast();

  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    return rollout
        .stage(LeaderProgress.class)
        .filter(
            progress -> progress.concerns(candidate) && RULE.check(candidate, rollout).isEmpty())
        .flatMap(progress -> progress.before(candidate.pod()));
  }

  /**
   * The leader is looked for once more before each pod. That is no change of turn, unless it fails.
   */
  @Override
  public boolean keepsTurn(Objection objection) {
    return !objection.lasting();
  }

  /** Users know both as one rule. */
  @Override
  public String name() {
    return RULE.name();
  }
}
