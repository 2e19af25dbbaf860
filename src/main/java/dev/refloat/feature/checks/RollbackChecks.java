package dev.refloat.feature.checks;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.GroupTurn;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Verdict;
import dev.refloat.api.Warning;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The checks in a StatefulSet's rollback. Each pod that has gone back must pass them before the
 * next Ready pod goes, since it may have to catch up first. They never fail a rollback: at the
 * deadline it goes on without them.
 *
 * @param untouched its pods are those that had the good template all along; a failure marks the
 *     missed deadline
 * @param returned asks the pods that have gone back
 * @param left asks the pods that are still on the failed template. One that fails is of no use, and
 *     does not wait.
 */
record RollbackChecks(
    StagedRollout rollout, StageTracking.Task untouched, SpotCheck returned, SpotCheck left)
    implements StageProgress {
  private static final String UNTOUCHED = "check/:untouched";

  static Optional<StageProgress> advance(StagedRollout rollout) {
    SpotCheck returned = SpotCheck.stored(rollout, CheckSpec.When.After, "returned", "");
    StageTracking.Task untouched = rollout.state().task(UNTOUCHED, "");
    // The next pod may be one of another set of the group, so there the last pod is checked too.
    GroupTurn turn = rollout.workload().status().tracking().turn();
    boolean groupWaits = untouched.usable() && turn != null && turn.hasPodsDown();
    if (rollout.isDeployment()
        || !(rollout.rollsBack() || groupWaits)
        || returned.checks().isEmpty()) {
      return Optional.empty();
    }
    SpotCheck left = SpotCheck.stored(rollout, CheckSpec.When.After, "left", "");
    if (!untouched.usable()) {
      untouched =
          untouched
              .foundUsable()
              .withPassed(rollout.change().updated().stream().map(StagedRollout::key).toList());
      left = left.with(left.task().with(failureOfRelease(rollout).orElse(null)));
    }
    Set<String> exempt = untouched.passedPods();
    SpotCheck asked =
        returned.of(
            untouched.failures() > 0
                ? List.of()
                : rollout.available(rollout.change().updated()).stream()
                    .filter(pod -> !exempt.contains(StagedRollout.key(pod)))
                    .toList());
    boolean late =
        rollout.context().workedForWholeDeadline()
            && asked
                .awaited()
                .filter(
                    pod ->
                        !rollout
                            .now()
                            .isBefore(
                                pod.hasTemplateSince()
                                    .plus(rollout.child().minReady())
                                    .plus(rollout.workload().options().progressDeadline())))
                .isPresent();
    return Optional.of(
        new RollbackChecks(
            rollout,
            late ? untouched.failedOnceMore() : untouched,
            late ? asked.of(List.of()) : asked,
            left.of(failingFirst(left, rollout.change().toReplace()))));
  }

  private static Optional<StageTracking.Last> failureOfRelease(StagedRollout rollout) {
    return rollout.stored().stream()
        .flatMap(
            last ->
                rollout.spec().checks().stream()
                    .filter(check -> !check.before())
                    .flatMap(
                        check ->
                            last.task("check/" + check.name(), check.digest()).answer().stream()))
        .filter(answer -> answer.is(Verdict.Result.Failed))
        .findFirst();
  }

  private static List<Pod> failingFirst(SpotCheck left, List<Pod> pods) {
    return pods.stream()
        .filter(Pod::ready)
        .sorted(Comparator.comparing(pod -> !left.failsOn(pod)))
        .toList();
  }

  Optional<Objection> before(Pod pod) {
    return returned
        .waits()
        .filter(any -> !left.failsOn(pod))
        .map(objection -> objection.asking(Optional.empty()));
  }

  @Override
  public Optional<Action> ask(Optional<Pod> next) {
    return returned.ask().or(() -> left.ask().filter(any -> returned.task().trouble().isPresent()));
  }

  @Override
  public Stream<Pod> unchecked() {
    return returned.awaited().stream();
  }

  @Override
  public Optional<Hold> beforeReady() {
    return returned
        .waits()
        .filter(any -> !rollout.rollsBack())
        .map(objection -> new Hold(Checks.RULE, objection, !objection.lasting()));
  }

  @Override
  public boolean stopsDeadline() {
    return !returned.passed();
  }

  @Override
  public Stream<String> helpers() {
    return Stream.concat(returned.helpers(), left.helpers());
  }

  @Override
  public List<StageTracking.Task> tasks(boolean proven) {
    return List.of(untouched, returned.task(), left.task());
  }

  @Override
  public boolean isSavedIn(StageTracking stored) {
    return stored.task(UNTOUCHED, "").usable();
  }

  @Override
  public Stream<Warning> warnings() {
    return Stream.of(
            Warning.Cause.RollbackNotChecked.saying(
                "A pod of "
                    + rollout.context().title()
                    + " that has gone back did not pass the checks by the deadline, so the others"
                    + " go back without them."))
        .filter(any -> untouched.failures() > 0);
  }
}
