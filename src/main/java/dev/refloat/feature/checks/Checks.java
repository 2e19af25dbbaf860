package dev.refloat.feature.checks;

import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Warning;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageReport;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** All checks of a rollout. None holds where they do not apply. */
record Checks(StagedRollout rollout, List<CheckRun> all, List<NewCheck> fresh)
    implements StageProgress {
  /** Users know the checks before and after a pod as one rule. */
  static final String RULE = "ChecksPass";

  static Checks of(StagedRollout rollout, List<CheckRun> all) {
    return new Checks(
        rollout,
        all,
        all.stream().flatMap(run -> NewCheck.advance(rollout, run).stream()).toList());
  }

  private Stream<CheckRun> inForce() {
    return all.stream().filter(any -> rollout.staged());
  }

  @Override
  public boolean passed() {
    return inForce().allMatch(CheckRun::passed) && fresh.stream().noneMatch(NewCheck::open);
  }

  @Override
  public boolean interruptsSteps() {
    return inForce().anyMatch(run -> !run.check().before() && run.task().trouble().isPresent())
        || failure().isPresent();
  }

  /**
   * It goes by the newest answer and the shortest interval, so that one outage extends a pause
   * once.
   */
  @Override
  public Optional<Instant> checkDueAt() {
    List<CheckRun> repeated = inForce().filter(run -> !run.check().before()).toList();
    if (repeated.stream().allMatch(run -> run.task().answer().equals(run.earlierAnswer()))) {
      return Optional.empty();
    }
    Duration interval =
        Collections.min(repeated.stream().map(run -> run.check().interval()).toList());
    return repeated.stream()
        .flatMap(run -> run.earlierAnswer().stream())
        .map(answer -> Instant.parse(answer.at()).plus(interval))
        .max(Comparator.naturalOrder());
  }

  @Override
  public boolean holds() {
    return !passed() || inForce().anyMatch(run -> run.task().trouble().isPresent());
  }

  @Override
  public boolean admitsExtraPods() {
    return inForce().allMatch(run -> run.task().usable())
        && fresh.stream().noneMatch(NewCheck::open);
  }

  @Override
  public Optional<String> failure() {
    return inForce().flatMap(run -> run.failure().stream()).findFirst();
  }

  /** For the updated pods to pass. */
  Optional<Objection> waits() {
    List<CheckRun> open = inForce().filter(run -> !run.passed()).toList();
    return failure()
        .map(cause -> Objection.lasting(Reason.CheckFailed, cause))
        .or(() -> open.stream().flatMap(run -> run.trouble().stream()).findFirst())
        .or(
            () ->
                open.stream()
                    .findFirst()
                    .map(
                        run ->
                            Objection.passing("Check " + run.check().name() + " has yet to pass.")
                                .asking(Optional.empty())))
        .or(
            () ->
                fresh.stream()
                    .filter(NewCheck::open)
                    .findFirst()
                    .map(
                        check ->
                            Objection.passing(
                                    "Check "
                                        + check.run().check().name()
                                        + " is new, and is first tried on an old pod.")
                                .asking(Optional.empty())));
  }

  /** For the pods that are about to go. One check after the other, in their order. */
  Optional<Objection> waitsBefore(List<Pod> pods) {
    return inForce()
        .filter(run -> run.check().before() && run.unjudged().stream().anyMatch(pods::contains))
        .findFirst()
        .map(
            run ->
                run.trouble()
                    .orElse(Objection.passing("Check " + run.check().name() + " has yet to pass."))
                    .asking(run.ask(pods)));
  }

  @Override
  public Optional<Action> ask(Optional<Pod> next) {
    return inForce()
        .flatMap(run -> run.ask(run.check().before() ? List.of() : run.targets()).stream())
        .findFirst()
        .or(() -> fresh.stream().flatMap(check -> check.ask().stream()).findFirst());
  }

  @Override
  public Stream<Pod> unchecked() {
    return inForce().filter(run -> !run.check().before()).flatMap(run -> run.unjudged().stream());
  }

  @Override
  public boolean runsAgainst(Pod pod) {
    return all.stream().anyMatch(run -> run.runsAgainst(pod));
  }

  /** The pods that fail a check after a revert, and have yet to be restarted for that. */
  @Override
  public List<Pod> toRestart() {
    return all.stream().flatMap(run -> run.failingSuspect().stream()).distinct().toList();
  }

  @Override
  public Optional<Hold> beforeReady() {
    return waits().map(objection -> new Hold(RULE, objection, objection.inquiry()));
  }

  /**
   * All old pods of a Deployment are checked at once, since its controller takes them without
   * asking.
   */
  @Override
  public Optional<Hold> beforeOwnRollout() {
    return beforeReady()
        .or(
            () ->
                waitsBefore(
                        rollout.change().outdated().stream()
                            .filter(pod -> pod.ready() || runsAgainst(pod))
                            .toList())
                    .map(objection -> new Hold(RULE, objection, true)));
  }

  /**
   * With no extra pod to try the template on, the Deployment also waits until the first of its own
   * has passed.
   */
  @Override
  public Optional<Hold> duringOwnRollout() {
    boolean untried =
        rollout.state().steps().passed().isEmpty()
            && !rollout.change().updated().isEmpty()
            && !rollout.change().outdated().isEmpty()
            && inForce().anyMatch(run -> !run.check().before() && run.task().answer().isEmpty());
    return beforeReady()
        .filter(any -> interruptsSteps() || untried)
        .or(
            () ->
                Optional.of(
                        new Hold(
                            RULE,
                            Objection.passing("The first new pod has yet to pass the checks."),
                            true))
                    .filter(any -> untried));
  }

  @Override
  public boolean limitsRelease() {
    return inForce().anyMatch(run -> !run.check().before())
        && (!rollout.change().toReplace().isEmpty() || !passed());
  }

  @Override
  public Stream<String> helpers() {
    return Stream.concat(
        all.stream().flatMap(CheckRun::helpers), fresh.stream().flatMap(NewCheck::helpers));
  }

  @Override
  public List<StageTracking.Task> tasks(boolean proven) {
    Stream<StageTracking.Task> runs = all.stream().map(CheckRun::task);
    return (proven
            ? runs.map(task -> task.withPassed(Set.of()).keeping(""))
            : Stream.concat(runs, fresh.stream().map(NewCheck::task)))
        .toList();
  }

  /**
   * A new check is put to an old pod only once, so its answer must be in status before that pod
   * goes.
   */
  @Override
  public boolean isSavedIn(StageTracking stored) {
    return fresh.stream()
        .map(NewCheck::task)
        .allMatch(task -> task.answer().isEmpty() || stored.tasks().contains(task));
  }

  @Override
  public Optional<String> trouble() {
    return all.stream()
        .flatMap(run -> run.task().trouble().map(run::sentence).stream())
        .findFirst();
  }

  @Override
  public Stream<Warning> warnings() {
    return fresh.stream().flatMap(check -> check.warning().stream());
  }

  @Override
  public void report(StageReport report) {
    report.checks =
        all.stream()
            .filter(run -> report.unproven() || run.task().answer().isPresent())
            .map(run -> report.result(run.check().name(), run.task(), run.task().failures()))
            .toList();
  }
}
