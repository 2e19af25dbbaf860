package dev.refloat.core.admission;

import dev.refloat.api.EventReason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Outcome;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Manifest;
import java.util.Optional;

/**
 * While an edit is held, its replica count still reaches the child. Status goes on showing the
 * hold.
 */
public final class ReplicasDuringHold {
  private ReplicasDuringHold() {}

  /** Hand edits outside the template are put back too, since one of them may be to the count. */
  public static Optional<Outcome> follow(RolloutContext context, Child child, StatusMessage hold) {
    return write(context, child, hold, context.desired().drift(child).settings());
  }

  /**
   * For a recreate that cannot go on, and whose own changes to the child must not be taken for
   * edits.
   */
  public static Outcome followOrWait(RolloutContext context, Child child, StatusMessage hold) {
    return write(context, child, hold, false).orElseGet(() -> new Wait(hold));
  }

  private static Optional<Outcome> write(
      RolloutContext context, Child child, StatusMessage hold, boolean edited) {
    DesiredState desired = context.desired();
    Manifest following = withReplicas(child, desired.wanted());
    if (!desired.owns(child)
        || desired.suspended()
        || child.meta().deleting()
        || context.features().all(Restraint.class).stream()
            .anyMatch(restraint -> restraint.keepsCountInHold(context, child))
        || (following.equals(child.lastApplied()) && !edited)) {
      return Optional.empty();
    }
    Child scaled = child.updated(following, false);
    Child updated =
        child instanceof StatefulSet live
            ? Restraint.guarded(context, live, (StatefulSet) scaled)
            : scaled;
    Action.Write update =
        new Action.UpdateChild(
            child instanceof StatefulSet set
                    && !set.closed()
                    && context.snapshot().revivesOldPod(set, (StatefulSet) updated)
                ? updated.closedWith(Closure.ON_DELETE)
                : updated,
            desired.drift(child).template());
    if (context.refusal(update).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        new Act(
            update,
            hold,
            EventReason.Updated.saying(
                "Kept the replicas of " + context.title() + " current; the rest is held.")));
  }

  private static Manifest withReplicas(Child child, Manifest wanted) {
    Manifest last = child.lastApplied();
    boolean down = wanted.replicas().orElse(child.replicas()) < child.replicas();
    // Under the old policy or ordinals, a scale-down would take claims or pods that the edit keeps.
    return down && !wanted.scaleDownTerms().equals(last.scaleDownTerms())
        ? last
        : last.withReplicasOf(wanted);
  }
}
