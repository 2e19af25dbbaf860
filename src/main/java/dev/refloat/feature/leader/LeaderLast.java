package dev.refloat.feature.leader;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.List;
import java.util.Optional;

/** The leader goes only while all other pods are available. */
public final class LeaderLast implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (rollout
        .stage(LeaderProgress.class)
        .filter(
            progress -> progress.concerns(candidate) && progress.leader().leads(candidate.pod()))
        .isEmpty()) {
      return Optional.empty();
    }
    List<Long> down =
        rollout.ordinals().down().stream().filter(index -> index != candidate.index()).toList();
    Objection objection =
        Objection.passing("It leads, and waits for all other pods to be available.");
    return (down.stream().anyMatch(rollout::staysDown) ? objection.unlessPromoted() : objection)
        .when(!down.isEmpty());
  }

  @Override
  public boolean keepsTurn(Objection objection) {
    return true;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.HANDOVER);
  }
}
