package dev.refloat.gate;

import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.stream.Stream;

/** Warns where a StatefulSet's rollout cannot heed a disruption budget. */
public final class BudgetWarnings {
  private BudgetWarnings() {}

  static Stream<Warning> of(RolloutContext context, StatefulSet set) {
    Ordinals ordinals = Ordinals.of(context, set);
    return neverAllowing(
        context,
        ordinals,
        RolloutPolicy.of(context, set).reach(ordinals).stream()
            .filter(pod -> set.observed() && !set.hasUpdateRevision(pod))
            .toList());
  }

  /** For the pods that a new template is to replace. */
  public static Stream<Warning> neverAllowing(
      RolloutContext context, Ordinals ordinals, List<Pod> toGo) {
    return BudgetUse.of(context, ordinals).stream()
        .filter(use -> use.neverAllows() && toGo.stream().anyMatch(use.budget()::covers))
        .map(
            use ->
                Warning.Cause.BudgetNeverAllows.saying(
                    "PodDisruptionBudget "
                        + use.budget().name()
                        + " allows no disruption even with all its pods healthy, so the rollout of "
                        + context.title()
                        + " goes on without regard to it. Loosen it if it is meant to pace rollouts"
                        + " too."));
  }
}
