package dev.refloat.plan.disruption.rule;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** A rule about recoveries alone. Kubernetes makes none, so it never closes the gate. */
interface Restraint extends Rule {
  Optional<Objection> restrain(Candidate candidate, SetRollout rollout);

  @Override
  default Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return candidate.recovery() ? restrain(candidate, rollout) : Optional.empty();
  }

  @Override
  default boolean closesGate(Candidate candidate, SetRollout rollout) {
    return false;
  }
}
