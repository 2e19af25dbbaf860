package dev.refloat.feature.groups;

import dev.refloat.api.GroupTurn;
import dev.refloat.api.Keys;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Objection;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Grouping;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.status.TracksConfig;
import dev.refloat.gate.AwaitedEviction;
import dev.refloat.gate.Block;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Candidates;
import dev.refloat.gate.Rules;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Drain;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out what a set tells its group: whether it asks for the turn, and what it has down. */
public final class Turns implements Grouping {
  /** One pod is enough to hold the group, so status need not list thousands. */
  static final int MOST_LISTED = 20;

  static GroupTurn idle(String group) {
    return new GroupTurn(group, null, false, false, List.of(), List.of());
  }

  @Override
  public List<String> downInOtherSets(RolloutContext context) {
    return Group.of(context).stream()
        .flatMap(group -> group.others().stream())
        .flatMap(other -> other.down(context.now()).keySet().stream())
        .toList();
  }

  @Override
  public Optional<GroupTurn> turn(RolloutContext context, StatusMessage status) {
    Optional<GroupTurn> stored = Optional.ofNullable(context.workload().status().tracking().turn());
    String group = Group.namedBy(context.workload());
    if (group.isEmpty() && stored.isEmpty()) {
      return Optional.empty();
    }
    GroupTurn last = stored.orElse(idle(group));
    GroupTurn next = advanced(context, status, last, group);

    if (!last.group().equals(group) && next.hasPodsDown() && next.request() == null) {
      // A set that leaves its group still counts there until its pods are back.
      return Optional.of(
          new GroupTurn(last.group(), null, false, false, next.away(), next.unchecked()));
    }
    return Optional.of(next).filter(turn -> !group.isEmpty() && !turn.equals(idle(group)));
  }

  private static GroupTurn advanced(
      RolloutContext context, StatusMessage status, GroupTurn last, String group) {
    DesiredState desired = context.desired();
    Optional<StatefulSet> set =
        context
            .snapshot()
            .statefulSet()
            .filter(live -> desired.owns(live) && live.meta().annotation(Keys.INTERIM).isEmpty());
    if (set.filter(StatefulSet::observed).isEmpty() || desired.unusable()) {
      // Nothing new can be told of its pods. The request outlasts only the moment after a write.
      boolean justWritten = set.isPresent() && !desired.unusable() && last.group().equals(group);
      return new GroupTurn(
          group,
          justWritten ? last.request() : null,
          last.releasing(),
          last.failed(),
          last.away(),
          last.unchecked());
    }
    SetRollout rollout = SetRollout.of(context, set.get());
    Optional<GroupTurn.Request> request =
        Group.of(context).flatMap(known -> request(known, rollout, status));
    boolean unfinished = releaseIsUnfinished(rollout);
    return new GroupTurn(
        group,
        request.orElse(null),
        unfinished
            && rollout.ordinals().wanted().stream()
                .anyMatch(pod -> rollout.onWantedRevision(pod) || hasHadARelease(pod, rollout)),
        desired.rolledBack().isPresent()
            || (unfinished
                && (status.stalls() || (last.failed() && TracksConfig.editIsDue(context)))
                && !desired.suspended()
                && request.filter(asked -> !isForDrain(asked, rollout)).isEmpty()),
        listed(away(rollout)),
        listed(unchecked(rollout, last)));
  }

  /**
   * A set asks for the turn only when it can use it, so that a pause, a step or a budget keeps no
   * other set. It holds the turn through a handover or a hook, which must not run in two sets at
   * once.
   */
  private static Optional<GroupTurn.Request> request(
      Group group, SetRollout rollout, StatusMessage status) {
    RolloutContext context = rollout.context();
    Optional<Candidate> drained =
        context
            .features()
            .first(
                AwaitedEviction.class,
                drains -> drains.next(rollout, GroupHasRoom.class::isInstance));
    Optional<Candidate> own =
        Candidates.of(rollout).stream()
            .filter(candidate -> candidate.ready() && gateTakes(candidate, rollout, status))
            .findFirst()
            .filter(next -> canUseTurn(group, next, rollout));
    // A drain comes first, unless the group keeps its pod and not the set's own.
    return Stream.concat(drained.stream(), own.stream())
        .min(
            Comparator.comparing(
                next ->
                    group
                        .toward(next, context)
                        .keeps(GroupHasRoom.request(group, next, rollout), context.now())))
        .map(
            next -> {
              GroupTurn.Request request = GroupHasRoom.request(group, next, rollout);
              return new GroupTurn.Request(
                  request.pod(),
                  request.forRelease(),
                  request.ticket(),
                  group.toward(next, context).obstacle(request, context.now()).isEmpty());
            });
  }

  /** A check or a copy may fail for days, and must not keep a node from being drained. */
  private static boolean canUseTurn(Group group, Candidate next, SetRollout rollout) {
    List<Objection> objections =
        Rules.objections(next, rollout).stream()
            .filter(block -> !(block.rule() instanceof GroupHasRoom))
            .map(Block::objection)
            .toList();
    boolean standsAside =
        !objections.isEmpty()
            && !next.cause().isUnderWay(rollout)
            && group.hasDrainThatOnlyLacksTheTurn(rollout.context().now());
    return objections.stream().allMatch(Objection::inquiry) && !standsAside;
  }

  private static boolean isForDrain(GroupTurn.Request request, SetRollout rollout) {
    return Drain.among(List.copyOf(rollout.ordinals().wanted()), rollout.context().now()).stream()
        .anyMatch(drain -> drain.pod().name().equals(request.pod()));
  }

  /** In a recreate no Ready pod goes, and while an edit is held only some do. */
  private static boolean gateTakes(Candidate candidate, SetRollout rollout, StatusMessage status) {
    DesiredState desired = rollout.desired();
    if (rollout.context().snapshot().record().isPresent()) {
      return false;
    }
    boolean editIsHeld = status.stalls() && !desired.appliedTo(rollout.set());
    return !editIsHeld || candidate.goesDuringHold(desired.leftBehind(rollout.set()));
  }

  /** A rollout that has arrived at the user's partition counts as finished. */
  private static boolean releaseIsUnfinished(SetRollout rollout) {
    return !rollout.rollsBack()
        && rollout.set().replicas() > 0
        && (!rollout.onOldRevision().isEmpty()
            || (rollout.stages().filter(CanaryProgress::unproven).isPresent()
                && rollout.stages().flatMap(CanaryProgress::beforeReady).isPresent()));
  }

  /** Also one that a later release or a rollback has overtaken. A drained old pod has had none. */
  private static boolean hasHadARelease(Pod pod, SetRollout rollout) {
    return pod.resizing()
        || GoodTemplate.wasNeverGood(rollout.context(), rollout.set(), pod.revision());
  }

  private static Stream<String> away(SetRollout rollout) {
    return Stream.concat(
        rollout.ordinals().down().stream().limit(MOST_LISTED).map(rollout.ordinals()::name),
        rollout.stages().stream().flatMap(stages -> stages.all(StageProgress::leavingOrJoining)));
  }

  /**
   * A pod that never passed goes on counting when a rollback or a newer template ends its checks.
   */
  private static Stream<String> unchecked(SetRollout rollout, GroupTurn last) {
    return Stream.concat(
            rollout.stages().stream().flatMap(stages -> stages.all(StageProgress::unchecked)),
            rollout.onOldRevision().stream()
                .filter(
                    pod -> last.unchecked().contains(pod.name()) && hasHadARelease(pod, rollout)))
        .map(Pod::name);
  }

  private static List<String> listed(Stream<String> pods) {
    return pods.distinct().sorted().limit(MOST_LISTED).toList();
  }
}
