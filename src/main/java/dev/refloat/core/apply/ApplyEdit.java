package dev.refloat.core.apply;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.DesiredState;
import dev.refloat.core.ForgottenFields;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.admission.ReplicasDuringHold;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;
import java.util.function.Function;

/** Brings an existing child to what the resource asks: by an update, by a recreate, or not yet. */
public final class ApplyEdit implements ChildPhase {
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    return apply(context, child, hold -> whileHeld(context, child, hold));
  }

  /** Empty if the child is as asked. The function decides what is done if the edit is held. */
  public static Optional<Outcome> apply(
      RolloutContext context, Child child, Function<StatusMessage, Outcome> whileHeld) {
    DesiredState desired = context.desired();
    if (desired.appliedTo(child) && !desired.unusable()) {
      return Optional.empty();
    }
    Optional<Obstacle> obstacle =
        new Admission(context)
            .ofOptions()
            .or(() -> forgottenFields(context, child))
            .or(() -> AllAtOnce.obstacle(context, child));
    if (obstacle.isPresent()) {
      return Optional.of(obstacle.get().outcome(whileHeld));
    }
    return Optional.of(
        child.immutableChanges(desired.wanted()).isEmpty()
            ? new Update(context, child, desired.wanted()).next(whileHeld)
            : ImmutableEdit.of(context).next(context, child, whileHeld));
  }

  /**
   * The replica count still follows, and the rollout of the edit before goes on as far as that is
   * safe.
   */
  private static Outcome whileHeld(RolloutContext context, Child child, StatusMessage hold) {
    Optional<Outcome> replicas = ReplicasDuringHold.follow(context, child, hold);
    if (replicas.isPresent()) {
      return replicas.get();
    }
    DesiredState desired = context.desired();
    // Stages that cannot be read might be the ones that hold.
    boolean unreadable =
        (desired.unusable() && (context.options().gated() || context.workload().hasStages()))
            || ForgottenFields.hold(context.workload());
    if (!hold.stalls() || unreadable || !desired.owns(child) || desired.drift(child).template()) {
      return new Wait(hold);
    }
    boolean stopsHalfWay = desired.leftBehind(child) && isHalfWay(context, child);
    StatusMessage status = stopsHalfWay ? hold.followedBy(Rollout.WAITS_TOO) : hold;
    boolean stopsMove = !ClaimReplacement.of(context).toReplace(context, child).isEmpty();
    return Rollout.duringHold(
            context,
            child,
            stopsMove ? status.followedBy("The move of its PVCs waits too.") : status)
        .next();
  }

  private static boolean isHalfWay(RolloutContext context, Child child) {
    return child instanceof StatefulSet set
        && set.closed()
        && RolloutPolicy.of(context, set).reach(Ordinals.of(context, set)).stream()
            .anyMatch(pod -> !pod.meta().deleting() && !set.hasUpdateRevision(pod));
  }

  /** Only the server can tell whether the template is a good one in another spelling. */
  private static Optional<Obstacle> forgottenFields(RolloutContext context, Child child) {
    if (!ForgottenFields.hold(context.workload())) {
      return Optional.empty();
    }
    Action.DryRun dryRun =
        new Update(context, child, context.desired().wanted().withImmutablesOf(child.lastApplied()))
            .dryRun();
    if (!context.answers().containsKey(dryRun)) {
      return Optional.of(new Obstacle.Unasked(dryRun));
    }
    boolean good =
        context.desired().rolledBack().isEmpty()
            && context.answers().get(dryRun) instanceof Answer.Accepted accepted
            && accepted
                .child()
                .filter(stored -> context.workload().status().tracking().isGood(stored.digests()))
                .isPresent();
    return good
        ? Optional.empty()
        : Optional.of(
            new Obstacle.Hold(
                Reason.SpecRefused.saying(
                    "This upgrade of "
                        + context.title()
                        + " has neither spec.rollout nor spec.recovery any more, and its template"
                        + " has not proved itself. Nothing was changed. Give the post-renderer its"
                        + " --fields again; to drop them on purpose, upgrade with the last good"
                        + " template.")));
  }
}
