package dev.refloat.feature.claims;

import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.core.Action;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;
import java.util.Optional;

/** Whether each pod can be replaced, as an added claim template needs. */
record PodsCanBeReplaced(
    RolloutContext context, Child set, Child coming, Replacing change, Replacing unfinished) {
  /**
   * The controller does nothing at all for a set while a pod lacks a claim, so that must not last.
   */
  Optional<Obstacle> obstacle(Admission admission) {
    String cause =
        "gets the PVC template "
            + String.join(", ", change.added())
            + ", for which each pod must be replaced, but ";
    // Only a StatefulSet has claim templates.
    StatefulSet live = (StatefulSet) set;
    Ordinals ordinals = Ordinals.of(context, live);
    Optional<Obstacle> onDelete =
        ClaimHold.when(
            context,
            !RolloutPolicy.of(context, coming).rolls() && !ordinals.wanted().isEmpty(),
            Reason.ImmutableChange,
            cause
                + "its strategy is "
                + (((StatefulSet) coming).strategy().recreates() ? "Recreate" : "OnDelete"),
            "Use RollingUpdate, or revert.");
    if (onDelete.isPresent() || change.beyondUndoing(unfinished).added().isEmpty()) {
      return onDelete;
    }
    if (!ordinals.down().isEmpty()) {
      long lowest = ordinals.down().first();
      return ClaimHold.when(
              context,
              !mayBeCured(ordinals, lowest),
              Reason.ImmutableChange,
              cause + "it waits for " + context.snapshot().unavailable(ordinals.name(lowest)),
              "Get all pods available first.")
          .or(() -> drainBudget(ordinals, cause));
    }
    // The server evicts no pod that has two budgets; the gate then judges them itself.
    return ordinals.wanted().stream()
        .findFirst()
        .filter(
            pod ->
                BudgetUse.of(context, ordinals).stream()
                        .filter(use -> use.budget().covers(pod))
                        .count()
                    <= 1)
        .flatMap(
            pod ->
                admission.of(
                    new Action.Evict(pod.meta()),
                    words ->
                        ClaimHold.status(
                            context,
                            Reason.ImmutableChange,
                            cause + "pod " + pod.name() + " could not be evicted: " + words,
                            "Allow one disruption.")))
        .or(() -> drainBudget(ordinals, cause));
  }

  /**
   * A broken pod may be so for want of this very claim. It goes first, if it can be brought back.
   */
  private boolean mayBeCured(Ordinals ordinals, long index) {
    RefloatSpec options = context.options();
    return options.recoveryStrategy() != RefloatSpec.RecoveryStrategy.None
        && (index == 0 || options.checkPodAdmission())
        && ordinals
            .at(index)
            .filter(
                pod ->
                    pod.fails()
                        || (!pod.meta().deleting()
                            && pod.unreadyFor(options.stuckAfter(), context.now())))
            .isPresent();
  }

  private Optional<Obstacle> drainBudget(Ordinals ordinals, String cause) {
    return BudgetUse.of(context, ordinals).stream()
        .filter(
            use ->
                use.neverAllows()
                    && ordinals.wanted().stream()
                        .anyMatch(pod -> pod.ready() && use.budget().covers(pod)))
        .findFirst()
        .flatMap(
            use ->
                ClaimHold.of(
                    context,
                    Reason.ImmutableChange,
                    cause + "PodDisruptionBudget " + use.budget().name() + " never allows that",
                    "Allow one disruption."));
  }
}
