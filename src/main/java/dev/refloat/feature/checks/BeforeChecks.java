package dev.refloat.feature.checks;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/** Runs the checks with {@code when: Before} against the pod that is about to go. */
public final class BeforeChecks implements Preparation {
  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    Pod pod = candidate.pod();
    if (!candidate.cause().comesBack() || rollout.updated().contains(pod)) {
      return Optional.empty();
    }
    // A check that is running may leave its pod unready, and must be let finish.
    return rollout
        .stage(Checks.class)
        .filter(checks -> checks.waits().isEmpty())
        .filter(
            checks -> checks.runsAgainst(pod) || (candidate.ready() && !rollout.orderUndecided()))
        .flatMap(checks -> checks.waitsBefore(List.of(pod)));
  }

  @Override
  public String name() {
    return Checks.RULE;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.BEFORE_CHECKS);
  }
}
