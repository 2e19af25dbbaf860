package dev.refloat.gate.method;

import dev.refloat.api.EventReason;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Method;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.rule.BudgetAllows;
import java.util.List;
import java.util.Optional;

/** Takes a Ready pod: by eviction, unless the server would refuse one that the rules allow. */
public final class EvictPod implements Method {
  @Override
  public Optional<Outcome> take(Candidate candidate, SetRollout set, Rollout rollout) {
    if (!candidate.ready()) {
      return Optional.empty();
    }
    return Optional.of(
        whyNotEvicted(candidate, set)
            .map(
                why ->
                    DeletePod.delete(
                        candidate, set, rollout, " It was not evicted, because " + why + "."))
            .orElseGet(
                () ->
                    rollout.act(
                        new Action.Evict(candidate.pod().meta()),
                        candidate.status(set),
                        EventReason.PodEvicted.saying(
                            "Evicted " + DeletePod.what(candidate, set)))));
  }

  private static Optional<String> whyNotEvicted(Candidate candidate, SetRollout set) {
    if (set.promotion().isPresent()) {
      return Optional.of("the rollout is promoted");
    }
    if (!BudgetAllows.needsDelete(candidate, set)) {
      return Optional.empty();
    }
    List<BudgetUse> budgets = set.budgetsOf(candidate.pod());
    return Optional.of(
        budgets.stream()
            .filter(BudgetUse::neverAllows)
            .findFirst()
            .map(use -> "PodDisruptionBudget " + use.budget().name() + " never allows that")
            .orElse(
                budgets.size() > 1
                    ? "it has several PodDisruptionBudgets, each of which allows it"
                    : "its PodDisruptionBudget has room, but Kubernetes cannot count its pods"));
  }
}
