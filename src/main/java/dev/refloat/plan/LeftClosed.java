package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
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

  /** Whether the rest is worth reading. The command release opens a child that it has suspended. */
  public static boolean mayOpen(Child child) {
    Meta meta = child.meta();
    return child.keepsGatesStrategy()
        && meta.controller().isEmpty()
        && !meta.deleting()
        && !meta.flagged(Keys.SUSPEND);
  }

  /** For a snapshot whose workload came from {@link Child#standIn}. */
  public static Decision next(PlanInput input) {
    Snapshot snapshot = input.snapshot();
    Child child = snapshot.child().orElseThrow();
    List<Pod> toGo = toGo(input, child);
    Step open = new Step.UpdateChild(child.opened(), false);
    boolean atRest = toGo.isEmpty() && !awaitsLostPod(input, child);
    if (!child.observed()
        || !(atRest || gotAnotherTemplate(snapshot, child))
        || snapshot.terminatingClaimOf(toGo).isPresent()
        || input.refusal(open).isPresent()) {
      // Whatever ends these waits also changes the child, and so brings a pass.
      return Decision.rest(Reason.Paused.saying(input.title() + " stays closed."), Freshness.FRESH);
    }
    return Decision.take(open, input.applying())
        .announcing(
            Notice.Action.GateOpened,
            input.title() + " has no resource, and so has its own strategy again.");
  }

  private static List<Pod> toGo(PlanInput input, Child child) {
    if (child.kind() == Kind.DEPLOYMENT) {
      return child.opened().paused() ? List.of() : input.snapshot().oldPodsOf(child);
    }
    return RolloutPolicy.of(input, child.opened()).reach(Ordinals.of(input, child)).stream()
        .filter(pod -> !pod.revision().equals(child.updateRevision()))
        .toList();
  }

  private static boolean awaitsLostPod(PlanInput input, Child child) {
    return child.kind() == Kind.STATEFUL_SET
        && !child.currentRevision().equals(child.updateRevision())
        && !Ordinals.of(input, child).complete();
  }

  /** It has other values than Refloat asked for, or is one that the child never had before. */
  private static boolean gotAnotherTemplate(Snapshot snapshot, Child child) {
    String now = child.template().storedDigest();
    return child
        .appliedByOthers()
        .filter(
            at ->
                !child.updated(child.lastApplied(), true).template().storedDigest().equals(now)
                    || (child.kind() == Kind.STATEFUL_SET
                        && snapshot.historyOf(child).stream()
                            .noneMatch(
                                revision ->
                                    revision.meta().created().isBefore(at)
                                        && revision.template().storedDigest().equals(now))))
        .isPresent();
  }
}
