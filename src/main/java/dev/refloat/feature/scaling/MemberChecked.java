package dev.refloat.feature.scaling;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * Runs the checks with {@code when: Before} against the pod that a scale-down is about to remove.
 */
public final class MemberChecked implements Preparation {
  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    return rollout
        .stage(Scaling.class)
        .filter(any -> candidate.cause().scalesDown())
        .flatMap(scaling -> scaling.check().waits())
        .map(objection -> objection.lasting() ? objection.unlessPromoted() : objection);
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.BEFORE_CHECKS);
  }

  /** Users know all checks as one rule. */
  @Override
  public String name() {
    return "ChecksPass";
  }
}
