package dev.refloat.feature.scaling;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Keys;
import dev.refloat.api.ScalingState;
import dev.refloat.api.StageTracking;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.Writes;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a scale-up or a scale-down has come. The gate leads a scale-down, and this leads a
 * scale-up.
 *
 * @param hook that of the member in the note, if the resource has one
 * @param check the checks before the highest pod goes, or those of the pod that has joined
 * @param releaseIsHealthy whether no release is in trouble, so that scaling alone is what waits
 */
record Scaling(Members members, Optional<Hook> hook, SpotCheck check, boolean releaseIsHealthy)
    implements StageProgress {
  /** Whether the highest member is being told to leave, or has left. */
  boolean isLeaving() {
    return members.leaving().isPresent() && hook.filter(Hook::runsOrHasPassed).isPresent();
  }

  /** Whether the pods are still coming back from zero. */
  boolean waking() {
    ScalingState last = last();
    return members.count() == 0
        || (last.waking()
            && (members.count() < last.members()
                || members.ordinals().down().stream().anyMatch(members::isStarting)));
  }

  /** Status must know that too, or a lower count would be taken for pods that have yet to wake. */
  boolean isAwake() {
    return !waking() && !last().waking();
  }

  /** Whether a member has yet to leave or join. */
  boolean isUnderWay() {
    return members.count() > 0
        && members.asked() > 0
        && (members.count() != members.asked() || members.note().isPresent());
  }

  /** What the member that is joining waits for; empty once it has joined and passed the checks. */
  Optional<Objection> awaitsJoin() {
    return members
        .joining()
        .flatMap(
            member -> {
              Optional<Pod> pod = members.podOf(member);
              Optional<Objection> ofHook = hook.flatMap(Hook::waits);
              if (ofHook.isPresent() && pod.filter(found -> !found.ip().isEmpty()).isPresent()) {
                return members.peer().isPresent()
                    ? ofHook
                    : Optional.of(
                        Objection.lasting(
                            "No other pod has an address, so pod "
                                + member.pod()
                                + " has nobody to join."));
              }
              return ofHook.isPresent() || check.pods().isEmpty()
                  ? Optional.of(
                      Objection.passing(
                          "Pod " + member.pod() + " has been added, and is not available yet."))
                  : check.waits();
            });
  }

  /** Why no other pod may restart now. */
  Optional<Objection> holdsRestarts() {
    return awaitsJoin()
        .or(
            () ->
                members
                    .leaving()
                    .map(
                        member ->
                            Objection.passing(
                                "Pod "
                                    + member.pod()
                                    + " may have left, and has yet to go or to join again.")))
        .or(
            () ->
                Optional.of(Objection.passing("The scale-up comes first."))
                    .filter(
                        any -> members.asked() > members.count() && !scaleUpIsHeld() && !waking()));
  }

  /**
   * Whether that pod is the member that is joining, and is unable to although its hook has passed.
   */
  boolean needsCure(Pod pod) {
    return members.unableToJoin().filter(member -> member.name().equals(pod.name())).isPresent()
        && hook.flatMap(Hook::waits).isEmpty();
  }

  /** Whether the count was lowered again while a member was joining. */
  private boolean isWithdrawn() {
    return members.joining().isPresent() && members.shrinks();
  }

  /** Whether the next member is noted, and something else keeps the count from rising. */
  private boolean scaleUpIsHeld() {
    return members
        .note()
        .filter(
            note ->
                !note.leaving()
                    && note.index(members.set()) == members.count()
                    && members.asked() > members.count())
        .isPresent();
  }

  @Override
  public Optional<Action> ownWork() {
    StatefulSet set = members.set();
    if (members.count() == 0
        || members.asked() == 0
        || rollout().context().snapshot().record().isPresent()
        || scaleUpIsHeld()
        || hook.filter(Hook::running).isPresent()
        || (waking() && members.joining().isEmpty())) {
      return Optional.empty();
    }
    if (members.leaving().isPresent()) {
      // The scale-down was withdrawn, and the member may have left.
      return members.shrinks()
          ? Optional.empty()
          : Optional.of(MemberNote.write(set, members.count() - 1, false));
    }
    if (isWithdrawn()) {
      // Its note stays until it is removed, since it never came to count as a member.
      return Optional.empty();
    }
    if (awaitsJoin().isPresent()) {
      return join().or(check::ask);
    }
    if (members.asked() > members.count()) {
      return Optional.of(MemberNote.write(set, members.count(), false));
    }
    return members.note().map(any -> Writes.annotate(set, Keys.MEMBER, Optional.empty()));
  }

  /** A member that is added while another restarts could cost the quorum. */
  private Optional<Action> join() {
    MemberNote member = members.joining().orElseThrow();
    boolean due =
        members.podOf(member).filter(pod -> !pod.ip().isEmpty()).isPresent()
            && members.ordinals().down().stream()
                .noneMatch(
                    index -> index != member.index(members.set()) && members.isStarting(index));
    return hook.filter(any -> due).flatMap(found -> members.peer().flatMap(found::start));
  }

  /**
   * Scaling has a deadline of its own, and must not cause a rollback by using up that of a release.
   */
  @Override
  public boolean stopsDeadline() {
    return isUnderWay() && !scaleUpIsHeld() && releaseIsHealthy;
  }

  @Override
  public Optional<Hold> beforeReady() {
    return awaitsJoin()
        .filter(any -> !members.shrinks())
        .map(objection -> new Hold(MemberJoins.NAME, objection, objection.reason().isEmpty()))
        .or(
            () ->
                members
                    .note()
                    .filter(any -> members.count() > 0 && !scaleUpIsHeld())
                    .map(
                        note ->
                            new Hold(
                                MemberJoins.NAME,
                                Objection.passing(
                                    "Pod " + note.pod() + " has yet to count as a member."),
                                true)));
  }

  @Override
  public Stream<String> leavingOrJoining() {
    return members
        .leaving()
        .or(() -> members.joining().filter(any -> isWithdrawn() || awaitsJoin().isPresent()))
        .map(MemberNote::pod)
        .stream();
  }

  @Override
  public Stream<String> helpers() {
    return Stream.concat(hook.stream().flatMap(Hook::helpers), check.helpers());
  }

  @Override
  public List<StageTracking.Task> tasks(boolean proven) {
    return Stream.concat(
            hook.map(Hook::task).stream(),
            Stream.of(check.task()).filter(any -> !check.pods().isEmpty()))
        .toList();
  }

  @Override
  public Optional<ScalingState> scaling() {
    ScalingState last = last();
    boolean waking = waking();
    int count = waking ? Math.max(last.members(), members.count()) : members.count();
    String note = members.note().map(MemberNote::text).orElse(null);
    boolean runs =
        isUnderWay()
            && !scaleUpIsHeld()
            && !rollout().desired().suspended()
            && !rollout().workload().status().tracking().waitsForGroup()
            && !(rollout().change().halted() && members.shrinks());
    boolean progress = count != last.members() || !Objects.equals(note, last.member());
    String since = last.since() == null || progress ? rollout().now().toString() : last.since();
    return Optional.of(new ScalingState(count, waking, note, runs ? since : null));
  }

  /** Whether it has made no progress for as long as the deadline. */
  boolean isOverdue() {
    return scaling()
        .map(ScalingState::since)
        .filter(
            since ->
                !rollout()
                    .now()
                    .isBefore(
                        Instant.parse(since)
                            .plus(rollout().workload().options().progressDeadline())
                            .plus(members.set().minReady())))
        .isPresent();
  }

  private ScalingState last() {
    return requireNonNullElse(rollout().state().scaling(), new ScalingState(0, false, null, null));
  }

  private StagedRollout rollout() {
    return members.rollout();
  }
}
