package dev.refloat.gate;

import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Warns of pods that the gate cannot protect or will not replace. */
public final class GateWarnings implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)) {
      return Stream.empty();
    }
    return Stream.of(
            podsOutdated(context, set).stream(),
            lostPodReturnsNew(context, set).stream(),
            BudgetWarnings.of(context, set))
        .flatMap(some -> some);
  }

  private static Optional<Warning> podsOutdated(RolloutContext context, StatefulSet set) {
    Ordinals ordinals = Ordinals.of(context, set);
    OutdatedPods outdated = new OutdatedPods(set, ordinals);
    RolloutPolicy policy = RolloutPolicy.of(context, set);
    List<String> pods =
        ordinals.wanted().stream()
            .filter(
                pod ->
                    !outdated.lacksClaim(pod)
                        && !ordinals.moves(pod)
                        && (outdated.isOutdated(pod)
                            ? !policy.reaches(ordinals, pod)
                            : outdated.hasOldService(pod)))
            .map(Pod::name)
            .toList();
    return pods.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Warning.Cause.PodsOutdated.saying(
                "The pods "
                    + pods
                    + " of "
                    + context.title()
                    + " keep their old Service or PVCs, and are not going to be replaced. Delete"
                    + " them when it suits."));
  }

  /**
   * Warns that a lost pod returns on the new template. The set is held under OnDelete, because no
   * partition separates its old pods from its updated ones.
   */
  private static Optional<Warning> lostPodReturnsNew(RolloutContext context, StatefulSet set) {
    if (!set.observed() || !set.closure().equals(Optional.of(Closure.ON_DELETE))) {
      return Optional.empty();
    }
    return Optional.of(
            Warning.Cause.LostPodReturnsNew.saying(
                "The rollout of "
                    + context.title()
                    + " is held, and no partition can part its old pods from its updated ones. A"
                    + " pod that is lost now returns on the new template. Revert to prevent that."))
        .filter(any -> Gate.isHeldHalfWay(SetRollout.of(context, set)));
  }
}
