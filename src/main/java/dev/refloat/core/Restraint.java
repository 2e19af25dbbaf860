package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import java.util.Optional;

/**
 * A feature that keeps a part of an edit from the child for now, such as a lower count. The rest of
 * Refloat then takes what is left for the resource's wish. Each restraint is given what those
 * before it have left.
 */
public interface Restraint extends Feature {
  /**
   * What a restraint allows.
   *
   * @param status what the workload is meanwhile, if that is not Ready
   */
  record Hold(Class<? extends Restraint> by, Manifest allowed, Optional<StatusMessage> status) {}

  /** Empty if the child may have all of {@link DesiredState#wanted}. */
  Optional<Hold> hold(RolloutContext context);

  /**
   * The updated StatefulSet, with the strategy under which its added pods get the right template.
   */
  default StatefulSet guard(RolloutContext context, StatefulSet live, StatefulSet coming) {
    return coming;
  }

  /** Whether the child must keep its count while the rest of an edit is held. */
  default boolean keepsCountInHold(RolloutContext context, Child child) {
    return false;
  }

  static StatefulSet guarded(RolloutContext context, StatefulSet live, StatefulSet coming) {
    StatefulSet guarded = coming;
    for (Restraint restraint : context.features().all(Restraint.class)) {
      guarded = restraint.guard(context, live, guarded);
    }
    return guarded;
  }
}
