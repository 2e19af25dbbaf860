package dev.refloat.feature.checks;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Verdict;
import dev.refloat.api.Warning;
import dev.refloat.core.Action;
import dev.refloat.core.stage.Attempt;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A check that no release has passed yet is put to one old pod, before the first pod goes. If it
 * fails there, it may well be wrong itself. That is only a warning, since it may be meant for the
 * new release.
 */
record NewCheck(StagedRollout rollout, CheckRun run, StageTracking.Task task) {
  static Optional<NewCheck> advance(StagedRollout rollout, CheckRun run) {
    CheckSpec check = run.check();
    if (!rollout.staged()
        || check.before()
        || rollout.state().provenChecks().contains(check.digest())) {
      return Optional.empty();
    }
    NewCheck last =
        new NewCheck(
            rollout, run, rollout.state().task("check/" + check.name() + "/old", check.digest()));
    return Optional.of(
        last.attempt().outcomes(last.toAsk()).stream()
            .findFirst()
            .map(
                outcome ->
                    new NewCheck(
                        rollout,
                        run,
                        last.task.with(
                            StageTracking.Last.of(
                                outcome.verdict(), "", outcome.pod().name(), rollout.now()))))
            .orElse(last));
  }

  boolean open() {
    return !toAsk().isEmpty();
  }

  Optional<Action> ask() {
    return attempt().ask(toAsk());
  }

  Stream<String> helpers() {
    return attempt().helpersFor(toAsk());
  }

  /** Until a pod on the new template has passed it. */
  Optional<Warning> warning() {
    return task.answer()
        .filter(last -> last.is(Verdict.Result.Failed) && run.task().passedPods().isEmpty())
        .map(
            last ->
                Warning.Cause.NewCheckFails.saying(
                    "The new check "
                        + run.check().name()
                        + " fails on pod "
                        + last.pod()
                        + ", which has the old template: "
                        + last.words()
                        + ". Unless it is meant for the new release alone, correct it."));
  }

  private List<Pod> toAsk() {
    boolean due =
        task.answer().isEmpty()
            && run.task().usable()
            && rollout.awaitsWord()
            && rollout.change().outdated().size() >= rollout.child().replicas()
            && run.targets().isEmpty();
    return rollout.change().outdated().stream().filter(pod -> due && pod.ready()).limit(1).toList();
  }

  private Attempt attempt() {
    return Attempt.of(rollout, task, run.check().probe(), "");
  }
}
