package dev.refloat.gate.rule;

import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * No Ready pod goes to a revision on which another fails, be it a release, a revert or a rollback.
 */
public final class NewPodsWork implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return rollout.updated().stream()
        .filter(pod -> candidate.ready() && pod.fails())
        .findFirst()
        .map(
            pod ->
                Objection.lasting(
                    "It is Ready, and " + pod.name() + " fails on the wanted revision."))
        // Status offers no promotion of a release, which would only break the other pods too.
        .map(
            objection ->
                rollout.desired().goesBackToGood(rollout.set())
                    ? objection.unlessPromoted()
                    : objection);
  }
}
