package dev.refloat.feature.drains;

import dev.refloat.core.Objection;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.gate.Block;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Cause;
import dev.refloat.gate.Rule;
import dev.refloat.gate.Rules;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.rule.BudgetAllows;
import dev.refloat.workload.Drain;
import dev.refloat.workload.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What one drain waits for.
 *
 * @param hold empty if its pod may go
 * @param waived the rules that still object, but only until the deadline, which has passed
 */
record DrainVerdict(Drain drain, Optional<StageProgress.Hold> hold, List<String> waived) {
  private static final Cause DRAINED = new Drained();

  static DrainVerdict of(Drain drain, SetRollout rollout, Predicate<Rule> leftOut) {
    RolloutContext context = rollout.context();
    Pod pod = drain.pod();
    boolean late = drain.isPast(rollout.options().progressDeadline(), context.now());
    if (pod.ready() && !rollout.underWay() && !late) {
      return held(
          drain,
          "SetIsSettled",
          Objection.passing("Its StatefulSet is being changed or recreated."));
    }
    if (!rollout.ordinals().wanted().contains(pod)) {
      // A scale-down is removing it anyway.
      return new DrainVerdict(drain, Optional.empty(), List.of());
    }

    List<StageProgress.Hold> holds = new ArrayList<>();
    List<String> waived = new ArrayList<>();
    for (Block block : Rules.objections(candidate(pod, rollout), rollout)) {
      if (leftOut.test(block.rule())) {
        continue;
      }
      if (late && block.rule().row().filter(WaitsFor::outlastsDeadlineOfDrain).isEmpty()) {
        waived.add(block.ruleName());
      } else {
        holds.add(new StageProgress.Hold(block.ruleName(), block.objection()));
      }
    }
    DrainVerdict ofRules = new DrainVerdict(drain, holds.stream().findFirst(), waived);
    // A pod that the server would keep gets no handover, and no grant that keeps others waiting.
    Optional<String> refusal = refusalByBudget(pod, rollout);
    boolean graver = ofRules.isBlocked() && holds.get(0).objection().lasting();
    return refusal.isPresent() && !graver
        ? held(drain, BudgetAllows.class.getSimpleName(), Objection.lasting(refusal.get()))
        : ofRules;
  }

  /** By the budget's status, as the server judges. */
  private static Optional<String> refusalByBudget(Pod pod, SetRollout rollout) {
    List<BudgetUse> budgets = pod.ready() ? rollout.budgetsOf(pod) : List.of();
    if (budgets.size() > 1) {
      return Optional.of(
          "It has several PodDisruptionBudgets, so Kubernetes refuses its eviction.");
    }
    return budgets.stream()
        .map(BudgetUse::budget)
        .filter(budget -> budget.allowedNow() <= 0)
        .findFirst()
        .map(budget -> "PodDisruptionBudget " + budget.name() + " allows no disruption now.");
  }

  static Candidate candidate(Pod pod, SetRollout rollout) {
    return new Candidate(pod, DRAINED, rollout.ordinals().index(pod), false, false);
  }

  static DrainVerdict held(Drain drain, String rule, Objection objection) {
    return new DrainVerdict(drain, Optional.of(new StageProgress.Hold(rule, objection)), List.of());
  }

  Pod pod() {
    return drain.pod();
  }

  /** Whether a rule holds it that no check or handover can satisfy. */
  boolean isBlocked() {
    return hold.filter(found -> !found.objection().inquiry()).isPresent();
  }

  /** Whether it may go now, or after a check or a handover that has not failed so far. */
  boolean isDue() {
    return !isBlocked() && hold.filter(found -> found.objection().lasting()).isEmpty();
  }
}
