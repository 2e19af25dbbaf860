package dev.refloat.plan.disruption.rule;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Step;
import java.util.Optional;

/** One condition for a pod to go. Its class name is what users see. */
public interface Rule {
  Optional<Objection> check(Candidate candidate, SetRollout rollout);

  /** A dry run that the rule has yet to hear of. It is made only if no rule objects without it. */
  default Optional<Step.Trial> question(Candidate candidate, SetRollout rollout) {
    return Optional.empty();
  }

  /**
   * Whether the controller, left to itself, may take this pod against the rule when its turn comes.
   */
  default boolean closesGate(Candidate candidate, SetRollout rollout) {
    return check(candidate, rollout).filter(Objection::lasting).isPresent();
  }

  default boolean liftedByPromotion() {
    return true;
  }

  default String name() {
    return getClass().getSimpleName();
  }
}
