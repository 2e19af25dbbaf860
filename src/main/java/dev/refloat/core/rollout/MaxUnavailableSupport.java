package dev.refloat.core.rollout;

import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;

/**
 * Whether the server honours a StatefulSet's {@code maxUnavailable}, or Refloat does in its place.
 */
public final class MaxUnavailableSupport {
  private MaxUnavailableSupport() {}

  public static boolean ignoresMaxUnavailable(RolloutContext context, StatefulSet set) {
    return set.strategy().maxUnavailable().isSet()
        && context.answers().get(asNew(set)) instanceof Answer.Accepted tried
        && tried
            .child()
            .flatMap(Child::asStatefulSet)
            .filter(made -> !made.strategy().maxUnavailable().isSet())
            .isPresent();
  }

  /** A server whose feature gate is off drops the field from a new set, and only so shows that. */
  public static Action.DryRun asNew(StatefulSet set) {
    return Writes.tryCreate(set.reborn().withGeneratedName("probe-"));
  }

  /**
   * Whether Refloat honours a maxUnavailable that the server dropped or ignores. The controller
   * goes on taking the highest old pod once all above it are available; in that same order the two
   * never add up to more than is allowed.
   */
  public static boolean rollsInBatches(RolloutContext context, StatefulSet set) {
    return set.parallel()
        && !context.snapshot().unmanaged()
        && (!set.strategy().maxUnavailable().isSet() || ignoresMaxUnavailable(context, set))
        && set.lastApplied().strategy().maxUnavailable().resolve(set.replicas(), false).isPresent();
  }
}
