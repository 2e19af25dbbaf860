package dev.refloat.plan.disruption.rule;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import java.util.Optional;

/** A rule about recoveries alone. */
interface Restraint extends Rule {
  Optional<Objection> restrain(Candidate candidate, SetRollout rollout);

  @Override
  default Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return candidate.recovery() ? restrain(candidate, rollout) : Optional.empty();
  }

  /**
   * From Kubernetes 1.37 the controller of a Parallel set deletes all unavailable old pods at once.
   * Before, it takes only the one whose turn it is, as a closed set's gate does too.
   */
  @Override
  default boolean closesGate(Candidate candidate, SetRollout rollout) {
    return rollout.set().parallel()
        && candidate.cause().takenByController()
        && !Candidate.isNextInLine(candidate.index(), rollout)
        && check(candidate, rollout).isPresent();
  }
}
