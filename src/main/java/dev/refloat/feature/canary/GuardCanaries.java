package dev.refloat.feature.canary;

import dev.refloat.api.Kind;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.drive.StrategyWrite;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.ClosureKeeper;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.WhileStopped;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Pins the updated pods, changes the strategy for each that must return, and lifts the pins. It
 * comes before all else, since a pod waits for it, whatever holds the rollout.
 */
public final class GuardCanaries implements Phase, Reads, ClosureKeeper, WhileStopped {
  @Override
  public void read(Reading reading) {
    NamespaceEnds.readFor(new Pins(), reading);
  }

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    Snapshot snapshot = context.snapshot();
    if (snapshot.kind() != Kind.STATEFUL_SET) {
      return Optional.empty();
    }
    List<Pod> pinned =
        snapshot.pods().stream()
            .filter(pod -> Pins.isPinned(pod) && snapshot.ordinal(pod.name()).isPresent())
            .toList();
    if (context.ifResource().isEmpty() || NamespaceEnds.isSo(snapshot)) {
      return lift(context, pinned);
    }
    // Pins stay until the new StatefulSet has taken over.
    if (BetweenSets.isSo(snapshot)) {
      return pinLateCanaries(context);
    }
    Optional<StatefulSet> set =
        snapshot
            .statefulSet()
            .filter(
                live -> live.closed() && !live.meta().deleting() && context.desired().owns(live));
    if (set.isEmpty()) {
      return lift(context, pinned.stream().filter(pod -> !awaitsNewSet(context, pod)).toList());
    }
    if (!set.get().observed()) {
      return pinUnobserved(context, set.get());
    }
    List<Pod> stranded = stranded(context, set.get());
    if (!stranded.isEmpty()) {
      return pin(context, stranded)
          .or(() -> lift(context, pinned.stream().filter(pod -> !stranded.contains(pod)).toList()));
    }
    return set.filter(live -> !pinned.isEmpty() || !live.hasOneRevision())
        .flatMap(live -> guard(Canaries.of(context, live), pinned));
  }

  /** Takes the pin from an old pod that the gate was about to take, and no longer is. */
  @Override
  public Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    return context
        .snapshot()
        .statefulSet()
        .filter(
            set -> set.observed() && !theirs.keepsTurn() && context.snapshot().record().isEmpty())
        .flatMap(
            set ->
                lift(
                    context,
                    context.snapshot().podsOf(set).stream()
                        .filter(
                            pod ->
                                Pins.isPinned(pod)
                                    && !pod.meta().deleting()
                                    && pod.revision().equals(set.currentRevision()))
                        .filter(
                            pod ->
                                context.refusal(new Action.Evict(pod.meta())).isEmpty()
                                    && context.refusal(Writes.deletePod(pod.meta())).isEmpty())
                        .toList()));
  }

  @Override
  public boolean keeps(SetRollout rollout, Optional<Candidate> taken) {
    Canaries canaries = Canaries.of(rollout.context(), rollout.set());
    return canaries.closure().isPresent() || taken.filter(canaries::mustPin).isPresent();
  }

  @Override
  public Optional<Action.Write> keepStopped(Candidate candidate, SetRollout rollout) {
    return Optional.of(candidate.pod())
        .filter(
            pod ->
                !Pins.isPinned(pod)
                    && Canaries.of(rollout.context(), rollout.set()).mustPin(candidate))
        .map(pod -> Pins.pin(List.of(pod)));
  }

  /**
   * Whether the user has deleted the set and left its pods. The set returns with its last good
   * template, and would give that to a canary that is terminating.
   */
  private static boolean awaitsNewSet(RolloutContext context, Pod pod) {
    return context.desired().asksForUnproven()
        && !context.desired().suspended()
        && context
            .snapshot()
            .child()
            .map(set -> set.meta().deleting() && set.meta().finalizers().contains("orphan"))
            .orElse(pod.meta().controller().isEmpty());
  }

  /**
   * The canaries of a set that was deleted, and has only its last good template again. One that is
   * lost must wait for the release, which a held edit may keep from the set for long.
   */
  private static List<Pod> stranded(RolloutContext context, StatefulSet set) {
    if (!set.hasOneRevision()
        || !context.desired().asksForUnproven()
        || !context.trackingIgnoringCrash().isGood(set.digests())) {
      return List.of();
    }
    return knownCanaries(context, set);
  }

  /**
   * Until the controller has seen a partition above all pods, nothing else pins a canary that has
   * just returned.
   */
  private static Optional<Outcome> pinUnobserved(RolloutContext context, StatefulSet set) {
    boolean exposed =
        set.closure().equals(Optional.of(Closure.ALL))
            && !set.hasOneRevision()
            && context.desired().asksForUnproven();
    return exposed ? pin(context, knownCanaries(context, set)) : Optional.empty();
  }

  /** The wanted pods that status knows as updated, and that have left the current revision. */
  private static List<Pod> knownCanaries(RolloutContext context, StatefulSet set) {
    Set<String> updated = CanaryStage.updated(context);
    // By name and not by owner, since a recreate hands no terminating pod to the new set.
    return context.snapshot().pods().stream()
        .filter(pod -> !pod.revision().equals(set.currentRevision()))
        .filter(
            pod ->
                context.snapshot().ordinal(pod.name()).stream()
                    .anyMatch(at -> set.wants(at) && updated.contains(Integer.toString(at))))
        .toList();
  }

  private static Optional<Outcome> pin(RolloutContext context, List<Pod> pods) {
    List<Pod> unpinned =
        pods.stream().filter(pod -> !Pins.isPinned(pod) && !pod.meta().deleting()).toList();
    return unpinned.isEmpty() || Pins.areRefused(context) || context.desired().suspended()
        ? Optional.empty()
        : Optional.of(new Act(Pins.pin(unpinned), context.applying()));
  }

  /**
   * A canary may return in the moment that a recreate begins. The new set's partition would be
   * above it, if an old pod is.
   */
  private static Optional<Outcome> pinLateCanaries(RolloutContext context) {
    Set<String> updated = CanaryStage.updated(context);
    NavigableMap<Integer, Pod> pods = new TreeMap<>();
    context.snapshot().pods().stream()
        .filter(Pod::stays)
        .forEach(
            pod ->
                context
                    .snapshot()
                    .ordinal(pod.name())
                    .ifPresent(ordinal -> pods.put(ordinal, pod)));
    List<Pod> late = new ArrayList<>();
    Optional<Pod> oldAbove = Optional.empty();
    for (Map.Entry<Integer, Pod> entry : pods.descendingMap().entrySet()) {
      Pod pod = entry.getValue();
      if (!updated.contains(entry.getKey().toString())) {
        oldAbove = Optional.of(pod);
      } else if (!Pins.isPinned(pod)
          && oldAbove.filter(old -> !old.revision().equals(pod.revision())).isPresent()) {
        late.add(pod);
      }
    }
    if (late.isEmpty()
        || Pins.areRefused(context)
        || !context.options().rollout().testsReleases()) {
      return Optional.empty();
    }
    return Optional.of(new Act(Pins.pin(late), context.applying()));
  }

  private static Optional<Outcome> guard(Canaries canaries, List<Pod> pinned) {
    RolloutContext context = canaries.context();
    ReturnTemplates returns = canaries.returns();
    // An old pod that the controller is about to create under OnDelete is more pressing than a pin.
    boolean partitionFirst =
        !canaries.set().strategy().rolling()
            && returns
                .away()
                .anyMatch(index -> !returns.needsNew(index) && !returns.isKeptFromReturning(index))
            && canaries.closure().equals(Optional.of(Closure.ALL));
    if (canaries.needPins() && !returns.unpinned().isEmpty() && !partitionFirst) {
      return Optional.of(new Act(Pins.pin(returns.unpinned()), context.applying()));
    }
    Optional<Closure> chosen = canaries.closure();
    // Even when nothing is guarded any more, a pod that was pinned must not return on an older
    // template.
    Optional<Closure> closure =
        chosen.or(
            () ->
                Optional.of(Closure.ON_DELETE)
                    .filter(
                        any ->
                            returns.mayReturn().stream()
                                .anyMatch(pod -> !returnsAsItWas(canaries, pod))));
    return closure
        .flatMap(needed -> close(context, canaries.set(), needed))
        .or(
            () ->
                lift(
                    context,
                    pinned.stream().filter(pod -> mayLift(canaries, chosen, pod)).toList()));
  }

  private static boolean mayLift(Canaries canaries, Optional<Closure> chosen, Pod pod) {
    if (!canaries.set().wants(canaries.context().snapshot().ordinal(pod.name()).orElseThrow())) {
      return true;
    }
    if (chosen
        .filter(closure -> closure.equals(Closure.ALL) || closure.equals(Closure.ON_DELETE))
        .isPresent()) {
      return canaries.returns().mayReturn().contains(pod);
    }
    return returnsAsItWas(canaries, pod) && (pod.meta().deleting() || !canaries.needPins());
  }

  /**
   * Whether the pinned pod would return on no older template under the present strategy. An old one
   * that is going was taken for the new template, and would else be taken again and again.
   */
  private static boolean returnsAsItWas(Canaries canaries, Pod pod) {
    StatefulSet set = canaries.set();
    return set.hasOneRevision()
        || !set.strategy().rolling()
        || !(canaries.returns().isAhead(pod) || pod.meta().deleting())
        || canaries.context().snapshot().ordinal(pod.name()).orElseThrow() - set.firstOrdinal()
            >= set.strategy().partition();
  }

  private static Optional<Outcome> close(RolloutContext context, StatefulSet set, Closure closure) {
    return new StrategyWrite(Rollout.usual(context, set), Assessment::outcome).closeForPod(closure);
  }

  private static Optional<Outcome> lift(RolloutContext context, List<Pod> pods) {
    if (pods.isEmpty()) {
      return Optional.empty();
    }
    Action.Write lift = Pins.unpin(pods);
    // Status must know that an ordinal was updated before its pod is gone.
    return Optional.of(
        context
            .ifResource()
            .flatMap(any -> context.snapshot().child())
            .filter(set -> !NamespaceEnds.isSo(context.snapshot()))
            .map(set -> Rollout.usual(context, set).act(lift, context.applying()))
            .orElseGet(() -> new Act(lift, context.applying())));
  }
}
