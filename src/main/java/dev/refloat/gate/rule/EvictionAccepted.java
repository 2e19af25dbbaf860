package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A Ready pod stays while an admission policy, a webhook or RBAC refuses its eviction. */
public final class EvictionAccepted implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return BudgetAllows.refusal(candidate, rollout)
        .filter(refusal -> !refusal.byBudget())
        .map(
            refusal -> {
              String words =
                  "Pod "
                      + candidate.pod().name()
                      + " could not be evicted: "
                      + refusal.words()
                      + ". Allow that eviction.";
              // A webhook that paces evictions, as a PodDisruptionBudget does, needs nobody.
              Objection objection =
                  refusal.forNow()
                      ? Objection.passing(words)
                      : Objection.passing(Reason.WriteRefused, words);
              return objection.unlessPromoted().butPassing();
            });
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.DISRUPTION_BUDGET);
  }
}
