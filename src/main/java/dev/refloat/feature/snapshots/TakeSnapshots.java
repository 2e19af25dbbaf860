package dev.refloat.feature.snapshots;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.SnapshotsSpec;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Snapshots the PVCs of each held pod that has ended, whoever took it, and then lets it go. A pod
 * waits for this, so neither a pause nor the emergency brake stops it.
 */
public final class TakeSnapshots implements Phase {
  /** No watch tells of an unmount, and the wait adds to the pod's downtime. */
  private static final Pace WHILE_HELD = Pace.steady(Duration.ofMillis(200));

  /** A watch tells of the cut, so this only finds that the time is up. */
  private static final Pace UNTIL_CUT = Pace.steady(Duration.ofSeconds(1));

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    List<Pod> pods = SnapshotHold.heldPods(context.snapshot());
    if (pods.isEmpty()) {
      return Optional.empty();
    }
    if (context.ifResource().isEmpty()
        || context.snapshot().childIsBeingDeleted()
        || NamespaceEnds.isSo(context.snapshot())) {
      return Optional.of(new Act(SnapshotHold.HOLD.lift(pods), context.applying()));
    }
    // Let go now, a pod would start on the release that was given up.
    if (isYetToGoBack(context)) {
      return Optional.empty();
    }
    Optional<Outcome> write = firstWrite(context);
    if (write.isPresent()) {
      return write;
    }
    // A move would mount the volume for its final copy, and then delete the PVC.
    return steadySet(context)
        .filter(context.desired()::appliedTo)
        .flatMap(
            set ->
                waiting(context)
                    .filter(held -> !held.isCut() && Ordinals.of(context, set).moves(held.pod())))
        .map(held -> waitFor(held).outcome());
  }

  @Override
  public Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    // A rollback that is held must not keep a pod down.
    Optional<Outcome> write = isYetToGoBack(context) ? firstWrite(context) : Optional.empty();
    if (write.isPresent()) {
      return write;
    }
    return waiting(context)
        .map(TakeSnapshots::waitFor)
        .map(own -> theirs.status().stalls() ? own.saying(theirs.status()) : own)
        .map(own -> own.keepingTurn(theirs.keepsTurn()).outcome());
  }

  private static Optional<Outcome> firstWrite(RolloutContext context) {
    return HeldPod.allOf(context).stream().flatMap(held -> write(held).stream()).findFirst();
  }

  private static Assessment waitFor(HeldPod held) {
    return Assessment.waiting(held.status()).at(held.isUnmounted() ? UNTIL_CUT : WHILE_HELD);
  }

  private static Optional<HeldPod> waiting(RolloutContext context) {
    return steadySet(context)
        .flatMap(
            set ->
                HeldPod.allOf(context).stream().filter(held -> !isGivenUp(held, set)).findFirst());
  }

  private static Optional<Outcome> write(HeldPod held) {
    RolloutContext context = held.context();
    Optional<StatefulSet> set = steadySet(context);
    if (set.filter(live -> isGivenUp(held, live) || (held.isCut() && held.wouldReturnOlder(live)))
        .isPresent()) {
      return Optional.empty();
    }
    if (held.isCut() && !held.snapshots().isEmpty()) {
      Optional<Answer.Refused> refusal = context.refusal(held.finish());
      if (refusal.isEmpty() || set.isEmpty() || Due.spec(context).isEmpty()) {
        return Optional.of(finish(held));
      }
      return Optional.of(fail(held, set.get(), refusal.get().words()));
    }
    // A set that is being made again has yet to say which template the pod is to get.
    if (set.isEmpty()
        && Due.spec(context).isPresent()
        && context.snapshot().child().filter(live -> !context.desired().owns(live)).isEmpty()) {
      return Optional.empty();
    }
    if (set.filter(live -> isDue(held, live)).isEmpty()) {
      return Optional.of(
          new Act(
              held.discard().orElseGet(() -> SnapshotHold.HOLD.lift(List.of(held.pod()))),
              context.applying()));
    }
    return cut(held, set.orElseThrow(), Due.spec(context).orElseThrow());
  }

  private static Optional<Outcome> cut(HeldPod held, StatefulSet set, SnapshotsSpec spec) {
    RolloutContext context = held.context();
    if (held.isOverdue()) {
      return Optional.of(
          fail(
              held,
              set,
              "it was not cut within "
                  + HeldPod.TIME_TO_CUT.toSeconds()
                  + " s"
                  + held.error().map(words -> " (" + words + ")").orElse("")));
    }
    if (held.lacking().isEmpty() || !held.isUnmounted()) {
      return Optional.empty();
    }
    Optional<Action.Write> create = held.create(set, spec);
    if (create.isEmpty()) {
      return Optional.of(
          fail(
              held,
              set,
              SnapshotCanBeTaken.lack(context, held.lacking())
                  .orElse("a volume of it could not be read")));
    }
    Optional<Answer.Refused> refusal = context.refusal(create.get());
    return Optional.of(
        refusal.isPresent()
            ? fail(held, set, refusal.get().words())
            : new Act(create.get(), held.status()));
  }

  private static Outcome finish(HeldPod held) {
    String names =
        held.snapshots().stream().map(VolumeSnapshot::name).collect(Collectors.joining(", "));
    String words =
        "Snapshotted the PVCs of pod "
            + held.pod().name()
            + " of "
            + held.context().title()
            + ": "
            + names
            + ".";
    return new Act(
        held.finish(), Reason.Snapshotting.saying(words), EventReason.SnapshotTaken.saying(words));
  }

  private static Outcome fail(HeldPod held, StatefulSet set, String cause) {
    FailedSnapshot failed = FailedSnapshot.of(held.context(), set, held.pod(), cause);
    return new Act(failed.noteOn(set), failed.status(held.context()));
  }

  /** Whether a rollback is decided, and the StatefulSet still has the template that failed. */
  private static boolean isYetToGoBack(RolloutContext context) {
    return Due.spec(context).isPresent()
        && steadySet(context)
            .flatMap(
                set ->
                    context
                        .desired()
                        .rolledBack()
                        .filter(back -> !back.template().equals(set.lastApplied().template())))
            .isPresent();
  }

  /** False after a rollback or a scale-down, for example. */
  private static boolean isDue(HeldPod held, StatefulSet set) {
    return set.wants(held.context().snapshot().ordinal(held.pod().name()).orElseThrow())
        && (isYetToGoBack(held.context())
            || Due.isFor(held.pod(), SetRollout.of(held.context(), set)));
  }

  private static boolean isGivenUp(HeldPod held, StatefulSet set) {
    return FailedSnapshot.inForce(held.context(), set)
        .filter(failed -> failed.givesUp(held, set))
        .isPresent();
  }

  /** The resource's own set, once its status names the revision of its last template. */
  static Optional<StatefulSet> steadySet(RolloutContext context) {
    return context
        .snapshot()
        .statefulSet()
        .filter(
            set ->
                set.observed()
                    && !set.meta().deleting()
                    && set.meta().annotation(Keys.INTERIM).isEmpty()
                    && context.ifResource().filter(desired -> desired.owns(set)).isPresent());
  }

  /** The steady set, unless the brake, a spec that cannot be read or a recreate comes first. */
  static Optional<StatefulSet> setToTidy(RolloutContext context) {
    return steadySet(context)
        .filter(
            any ->
                !context.desired().suspended()
                    && !context.desired().unusable()
                    && context.snapshot().record().isEmpty());
  }
}
