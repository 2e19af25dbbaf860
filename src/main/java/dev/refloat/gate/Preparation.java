package dev.refloat.gate;

import dev.refloat.core.Objection;
import java.util.Optional;

/**
 * What must be done before a pod goes, such as a first copy or a leader's handover. It objects
 * until that is done. Its work starts only once no rule objects, so that none is spent on a pod
 * that stays.
 *
 * <p>A question or a helper pod goes into the objection. For longer work, the feature also has a
 * {@link WhileWaiting}.
 */
public interface Preparation extends Rule {
  /**
   * What is left to do for this pod, if anything. The objection must come from {@link
   * Objection#asking}.
   */
  Optional<Objection> pending(Candidate candidate, SetRollout rollout);

  @Override
  default Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return pending(candidate, rollout);
  }
}
