package dev.refloat.feature.recovery;

import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A rule about recoveries alone. */
interface RecoveryRule extends Rule {
  Optional<Objection> checkRecovery(Candidate candidate, SetRollout rollout);

  @Override
  default Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return candidate.recovery() ? checkRecovery(candidate, rollout) : Optional.empty();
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
