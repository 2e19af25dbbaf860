package dev.refloat.feature.checks;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.gate.Afterwards;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A replaced pod counts as back once it has passed the checks. */
public final class ChecksPass implements Afterwards {
  @Override
  public Optional<Objection> hold(Candidate candidate, SetRollout rollout, CanaryProgress stages) {
    Checks checks = stages.stage(Checks.class).orElseThrow();
    Optional<Objection> ofUpdatedPods = checks.waits();
    if (ofUpdatedPods.isPresent() || candidate.ready() || checks.runsAgainst(candidate.pod())) {
      return ofUpdatedPods;
    }
    // An unready pod is not checked itself, but gets no template that is in trouble.
    return stages
        .first(StageProgress::trouble)
        .map(words -> Objection.lasting(Reason.CheckFailing, words));
  }
}
