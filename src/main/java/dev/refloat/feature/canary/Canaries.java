package dev.refloat.feature.canary;

import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.gate.Candidate;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Replacing;
import java.util.Optional;
import java.util.OptionalInt;

/** Whether a set's updated pods need their pins now, and which strategy goes with that. */
record Canaries(RolloutContext context, StatefulSet set, ReturnTemplates returns) {
  static Canaries of(RolloutContext context, StatefulSet set) {
    return new Canaries(context, set, ReturnTemplates.of(context, set));
  }

  /**
   * Whether the release must be kept from further pods, and the set still has an old template to
   * give them.
   */
  boolean areGuarded() {
    return set.closed()
        && set.observed()
        && !set.hasOneRevision()
        && context.workload().hasStages()
        && !context.desired().suspended()
        && !Replacing.notedOn(set.meta()).changesClaims()
        && (Revisions.isLimited(context, set)
            || isHeld()
            || (nextReleaseIsPending() && context.options().rollout().testsReleases()))
        && (Revisions.currentHasPods(context, set) || Revisions.currentIsGood(context, set))
        && !Pins.areRefused(context);
  }

  /** Empty if the gate chooses the strategy. */
  Optional<Closure> closure() {
    if (!areGuarded()) {
      return Optional.empty();
    }
    if (noPartitionFits()) {
      return Optional.of(returns.closure());
    }
    int partition = returns.partition().orElseThrow();
    // The last old pod has gone, and would return old under the partition that it was taken under.
    if (partition == 0 && returns.anyPinned() && returns.away().findAny().isPresent()) {
      return Optional.of(Closure.ON_DELETE);
    }
    return Optional.<Closure>of(
            partition == set.replicas() ? Closure.ALL : new Closure.Partition(partition))
        .filter(any -> partition > 0 && returns.anyPinned());
  }

  /**
   * A scale-up or a further release gets its pins first, since its write also raises the partition.
   */
  boolean needPins() {
    DesiredState desired = context.desired();
    boolean scalesUp =
        desired.heldBy(HeldScaleUp.class).isPresent()
            || desired.wanted().replicas().orElse(0) > set.replicas();
    return areGuarded() && (noPartitionFits() || scalesUp || nextReleaseIsPending());
  }

  /** Whether a further release is about to be written to the set. */
  private boolean nextReleaseIsPending() {
    DesiredState desired = context.desired();
    return desired.asksForUnproven()
        && !desired.wanted().template().equals(set.lastApplied().template());
  }

  /** Whether the old pod must be pinned before it is taken, to return on the new template. */
  boolean mustPin(Candidate taken) {
    return taken.cause().comesBack()
        && !taken.cause().keepsTemplate()
        && !returns.isAhead(taken.pod())
        && areGuarded()
        && (closure().isPresent()
            || returns.hasOldPodAbove(taken.index())
            || returns.awaitsOldPod());
  }

  /**
   * If the resource leaves the count out, others scale the set itself, and Refloat would hear of it
   * too late.
   */
  private boolean noPartitionFits() {
    OptionalInt partition = returns.partition();
    return partition.isEmpty()
        || (partition.getAsInt() > 0
            && context.workload().replicas().isEmpty()
            && Revisions.isLimited(context, set));
  }

  /**
   * A rollout with no trial, step or check left is guarded only while it stands still. A pod that
   * the gate took before that must be back first.
   */
  private boolean isHeld() {
    boolean standsStill =
        RolloutPolicy.of(context, set).paused()
            || context.snapshot().podsOf(set).stream()
                .anyMatch(pod -> set.hasUpdateRevision(pod) && pod.fails());
    return standsStill
        && CurrentStages.of(context, set).filter(stages -> stages.rollout().staged()).isPresent()
        && (returns.anyPinned() || set.strategy().rolling() || returns.away().findAny().isEmpty());
  }
}
