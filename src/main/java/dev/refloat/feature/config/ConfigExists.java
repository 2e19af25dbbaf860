package dev.refloat.feature.config;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * A pod whose successor names a copy that was deleted or forged would not come back as it should.
 */
public final class ConfigExists implements Rule {

  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready() || !candidate.cause().comesBack()) {
      return Optional.empty();
    }
    return ConfigRelease.of(rollout.context())
        .flatMap(release -> release.damageIn(rollout.set().template()).findFirst())
        .map(
            words ->
                Objection.lasting(
                    Reason.ConfigHeld,
                    "The successor of pod " + candidate.pod().name() + " needs " + words));
  }

  @Override
  public boolean preventsLoss() {
    return true;
  }
}
