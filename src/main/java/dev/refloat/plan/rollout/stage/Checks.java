package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.step.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All checks of a rollout. None holds where they do not apply. */
record Checks(Stage stage, List<CheckRun> all, List<NewCheck> fresh) {
  static Checks of(Stage stage, List<CheckRun> all) {
    return new Checks(
        stage, all, all.stream().flatMap(run -> NewCheck.advance(stage, run).stream()).toList());
  }

  private Stream<CheckRun> inForce() {
    return all.stream().filter(any -> stage.staged());
  }

  boolean passed() {
    return inForce().allMatch(CheckRun::passed) && fresh.stream().noneMatch(NewCheck::open);
  }

  boolean failing() {
    return inForce().anyMatch(run -> !run.check().before() && run.task().trouble().isPresent())
        || failure().isPresent();
  }

  boolean anyTrouble() {
    return inForce().anyMatch(run -> run.task().trouble().isPresent());
  }

  boolean usable() {
    return inForce().allMatch(run -> run.task().usable())
        && fresh.stream().noneMatch(NewCheck::open);
  }

  Optional<String> failure() {
    return inForce().flatMap(run -> run.failure().stream()).findFirst();
  }

  /** For the updated pods to pass. */
  Optional<Wait> waits() {
    List<CheckRun> open = inForce().filter(run -> !run.passed()).toList();
    return failure()
        .map(
            cause ->
                Wait.held(
                    Reason.CheckFailed,
                    cause + " Change the template, or try it again: " + stage.command("retry")))
        .or(() -> open.stream().flatMap(run -> run.trouble().stream()).findFirst())
        .or(
            () ->
                open.stream()
                    .findFirst()
                    .map(
                        run ->
                            Wait.routine("Check " + run.check().name() + " has yet to pass.")
                                .asking(Optional.empty())))
        .or(
            () ->
                fresh.stream()
                    .filter(NewCheck::open)
                    .findFirst()
                    .map(
                        check ->
                            Wait.routine(
                                    "Check "
                                        + check.run().check().name()
                                        + " is new, and is first tried on an old pod.")
                                .asking(Optional.empty())));
  }

  /** For the pods that are about to go. One check after the other, in their order. */
  Optional<Wait> waitsBefore(List<Pod> pods) {
    return inForce()
        .filter(run -> run.check().before() && run.unjudged().stream().anyMatch(pods::contains))
        .findFirst()
        .map(
            run ->
                run.trouble()
                    .orElse(Wait.routine("Check " + run.check().name() + " has yet to pass."))
                    .asking(run.ask(pods)));
  }

  Optional<Step> ask() {
    return inForce()
        .flatMap(run -> run.ask(run.check().before() ? List.of() : run.targets()).stream())
        .findFirst()
        .or(() -> fresh.stream().flatMap(check -> check.ask().stream()).findFirst());
  }
}
