package dev.refloat.gate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Done;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;

/**
 * Gives a closed child that has outlived its resource its own strategy back. Else no release would
 * ever reach its pods again.
 *
 * <p>That is done once it rolls nothing, or once somebody applies another template. A release that
 * was held when the resource went stays held.
 */
public final class LeftClosed {
  private LeftClosed() {}

  /**
   * Whether the child may need opening, so that its pods are worth reading. A suspended child is
   * left alone: the command {@code release} suspends a child and opens it itself.
   */
  public static boolean mayOpen(Child child) {
    Meta meta = child.meta();
    return child.keepsGatesStrategy()
        && meta.controller().isEmpty()
        && !meta.deleting()
        && !meta.flagged(Keys.SUSPEND);
  }

  /** For a snapshot whose workload came from {@link Child#standIn}. */
  public static Outcome next(RolloutContext context) {
    Snapshot snapshot = context.snapshot();
    Child child = snapshot.child().orElseThrow();
    List<Pod> toGo = toGo(context, child);
    Action.Write open = new Action.UpdateChild(child.opened(), false);
    boolean atRest = toGo.isEmpty() && !awaitsLostPod(context, child);
    if (!child.observed()
        || !(atRest || gotAnotherTemplate(snapshot, child))
        ||
        // Also at rest, since anybody could restart a StatefulSet once it is open.
        snapshot
            .terminatingClaimOf(child instanceof StatefulSet ? snapshot.podsOf(child) : toGo)
            .isPresent()
        || context.refusal(open).isPresent()) {
      // Whatever ends these waits also changes the child, and so brings a pass.
      return new Done(Assessment.atRest(Reason.Paused.saying(context.title() + " stays closed.")));
    }
    return new Act(
        open,
        context.applying(),
        EventReason.GateOpened.saying(
            context.title() + " has no resource, and so has its own strategy again."));
  }

  private static List<Pod> toGo(RolloutContext context, Child child) {
    if (child instanceof StatefulSet set) {
      return RolloutPolicy.of(context, set.opened()).reach(Ordinals.of(context, set)).stream()
          .filter(pod -> !set.hasUpdateRevision(pod))
          .toList();
    }
    return ((Deployment) child).opened().paused() ? List.of() : context.snapshot().oldPodsOf(child);
  }

  private static boolean awaitsLostPod(RolloutContext context, Child child) {
    return child instanceof StatefulSet set
        && !set.hasOneRevision()
        && !Ordinals.of(context, set).complete();
  }

  /**
   * Whether somebody else has applied a template that differs from what Refloat asked for, or that
   * the StatefulSet never had before.
   */
  private static boolean gotAnotherTemplate(Snapshot snapshot, Child child) {
    String now = child.template().storedDigest();
    return child
        .appliedByOthers()
        .filter(
            at ->
                !child.updated(child.lastApplied(), true).template().storedDigest().equals(now)
                    || (child instanceof StatefulSet
                        && snapshot.historyOf(child).stream()
                            .noneMatch(
                                revision ->
                                    revision.meta().created().isBefore(at)
                                        && revision.template().storedDigest().equals(now))))
        .isPresent();
  }
}
