package dev.refloat.plan.status;

import dev.refloat.api.Warning;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.BudgetUse;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import java.util.List;
import java.util.stream.Stream;

/** Warns where a StatefulSet's rollout cannot heed a disruption budget. */
public final class BudgetWarnings {
  private BudgetWarnings() {}

  static Stream<Warning> of(PlanInput input, Child set) {
    Ordinals ordinals = Ordinals.of(input, set);
    return neverAllowing(
        input,
        set,
        ordinals,
        RolloutPolicy.of(input, set).reach(ordinals).stream()
            .filter(pod -> set.observed() && !pod.revision().equals(set.updateRevision()))
            .toList());
  }

  /** For the pods that a new template is to replace. */
  public static Stream<Warning> neverAllowing(
      PlanInput input, Child set, Ordinals ordinals, List<Pod> toGo) {
    return BudgetUse.of(input, set, ordinals).stream()
        .filter(use -> use.neverAllows() && toGo.stream().anyMatch(use.budget()::covers))
        .map(
            use ->
                Warning.Cause.BudgetNeverAllows.saying(
                    "The disruption budget "
                        + use.budget().name()
                        + " allows no disruption even with all its pods healthy, so the rollout of "
                        + input.title()
                        + " goes on without regard to it. Loosen it if it is meant to pace rollouts"
                        + " too."));
  }
}
