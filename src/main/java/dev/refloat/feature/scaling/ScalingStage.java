package dev.refloat.feature.scaling;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.Notice;
import dev.refloat.api.RolloutSpec;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Advances the hook and the checks of the member that is leaving or joining. */
public final class ScalingStage implements Stage {
  /**
   * A pause or a failing hook may keep the pod for hours, and its data may have changed by then.
   */
  private static final Duration BEFORE_CHECK_VALID_FOR = Duration.ofMinutes(1);

  @Override
  public boolean gatesScaling(RolloutSpec spec) {
    return spec.membership().isPresent();
  }

  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    if (!HeldCount.isOn(rollout.context())) {
      return Optional.empty();
    }
    Members members = Members.of(rollout);
    Optional<Hook> hook =
        members
            .note()
            .flatMap(
                note ->
                    rollout
                        .spec()
                        .membership()
                        .flatMap(spec -> note.leaving() ? spec.leave() : spec.join())
                        .map(
                            run ->
                                Hook.advance(
                                    rollout,
                                    run,
                                    note,
                                    members.podOf(note).map(Pod::ip).orElse(""),
                                    news)));
    return Optional.of(
        new Scaling(members, hook, check(members, hook), releaseIsHealthy(members, earlier)));
  }

  @Override
  public Optional<Pod> podThatMustGoFirst(StagedRollout rollout) {
    return HeldCount.isOn(rollout.context())
        ? Members.of(rollout).unableToJoin()
        : Optional.empty();
  }

  private static SpotCheck check(Members members, Optional<Hook> hook) {
    StagedRollout rollout = members.rollout();
    if (members.shrinks()) {
      Pod highest =
          members
              .ordinals()
              .at(members.count() - 1)
              .orElseGet(() -> Pod.standIn(members.ordinals().name(members.count() - 1), ""));
      return SpotCheck.stored(rollout, CheckSpec.When.Before, "leaving", highest.name())
          .of(mustBeChecked(members, hook, highest) ? List.of(highest) : List.of())
          .validFor(BEFORE_CHECK_VALID_FOR);
    }
    return members
        .checkAfterJoin()
        .of(
            rollout.available(
                members
                    .joining()
                    .filter(any -> hook.flatMap(Hook::waits).isEmpty())
                    .flatMap(members::podOf)
                    .stream()
                    .toList()));
  }

  /**
   * A pod that is not Ready cannot be asked, and goes unchecked unless it is only restarting, or
   * its PVCs would go with it. A member whose hook leave runs or has passed was checked just
   * before, and one that never got to join has no data.
   */
  private static boolean mustBeChecked(Members members, Optional<Hook> hook, Pod pod) {
    boolean neverJoined =
        members.joining().isPresent()
            && hook.map(join -> !join.passed()).orElse(pod.ip().isEmpty());
    boolean restarts = members.isStarting(members.count() - 1);
    boolean isLeaving =
        members.leaving().isPresent() && hook.filter(Hook::runsOrHasPassed).isPresent();
    return !isLeaving
        && (pod.ready() || ((restarts || members.set().deletesScaledClaims()) && !neverJoined));
  }

  private static boolean releaseIsHealthy(Members members, List<StageProgress> earlier) {
    StagedRollout rollout = members.rollout();
    return earlier.stream().allMatch(stage -> stage.trouble().isEmpty())
        && rollout.change().updated().stream()
            .allMatch(
                pod ->
                    pod.ready()
                        || (!pod.fails()
                            && members
                                .note()
                                .filter(note -> note.pod().equals(pod.name()))
                                .isPresent()));
  }
}
