package dev.refloat.plan.disruption.rule;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import dev.refloat.plan.disruption.candidate.Candidate;

/** A rule that objects to a candidate. */
public record Block(Candidate candidate, String rule, Objection objection) {
  public RolloutStatus.Blocker blocker() {
    return new RolloutStatus.Blocker(rule, candidate.pod().name(), Text.line(objection.words()));
  }
}
