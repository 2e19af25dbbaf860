package dev.refloat.plan.admission;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Closure;
import dev.refloat.render.Manifest;

/** What still reaches the child while a change is held: its replica count. */
public final class Hold {
  private Hold() {}

  /** Hand edits outside the template are put back too, since one of them may be to the count. */
  public static Decision of(PlanInput input, DesiredState desired, Child child, Decision held) {
    return follow(input, desired, child, held, desired.drift(child).settings());
  }

  /**
   * For a recreate that cannot go on, and whose own changes to the child must not be taken for
   * edits.
   */
  public static Decision ofNewCountOnly(
      PlanInput input, DesiredState desired, Child child, Decision held) {
    return follow(input, desired, child, held, false);
  }

  private static Decision follow(
      PlanInput input, DesiredState desired, Child child, Decision held, boolean edited) {
    Manifest following = withReplicas(child, desired.wanted());
    if (!desired.owns(child)
        || desired.suspended()
        || child.meta().deleting()
        || (following.equals(child.lastApplied()) && !edited)) {
      return held;
    }
    Child updated = child.updated(following, false);
    Step step =
        new Step.UpdateChild(
            !child.closed() && input.snapshot().revivesOldPod(child, updated)
                ? updated.closedWith(Closure.ON_DELETE)
                : updated,
            desired.drift(child).template());
    return input.refusal(step).isPresent()
        ? held
        : Decision.take(step, held.standing())
            .announcing(
                Notice.Action.Updated,
                "Kept the replicas of " + input.title() + " current; the rest is held.");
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
