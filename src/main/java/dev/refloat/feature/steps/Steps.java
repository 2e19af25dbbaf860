package dev.refloat.feature.steps;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Text;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Deployment;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The steps of a rollout. One is passed once its pods are available, its pause has run with all
 * well, it is approved if it asks for that, and the checks pass after both.
 *
 * @param arrived the pods that are available on the new template
 */
record Steps(StagedRollout rollout, StageTracking.StepState state, int arrived) {

  /** Why a step that has its pods waits. Spelt as in {@code status.rollout.steps}. */
  enum Stop {
    Paused(Reason.StepPaused),
    AwaitingApproval(Reason.AwaitingApproval);

    private final Reason reason;

    Stop(Reason reason) {
      this.reason = reason;
    }
  }

  /** With an approval that has come since the last pass. */
  static Steps of(StagedRollout rollout) {
    Steps last =
        new Steps(
            rollout, rollout.state().steps(), rollout.available(rollout.onNewTemplate()).size());
    boolean edited =
        last.current().filter(step -> !step.summary().equals(last.state.reached())).isPresent();
    return edited
        ? last.with(StageTracking.StepState.after(last.state.passed()))
        : last.withApproval();
  }

  static List<StepSpec> all(StagedRollout rollout) {
    return rollout.state().rechecks()
        ? List.of()
        : rollout
            .spec()
            .stepsOf(rollout.child() instanceof Deployment deployment && deployment.surges());
  }

  /** Empty after the last, and where steps do not apply. */
  Optional<StepSpec> current() {
    boolean apply = rollout.staged() && !rollout.opened();
    return all(rollout).stream().skip(state.passed().size()).findFirst().filter(any -> apply);
  }

  int number() {
    return state.passed().size() + 1;
  }

  int pods(StepSpec step) {
    return step.pods(rollout.child().replicas());
  }

  Optional<Instant> pauseEnd() {
    return current()
        .filter(step -> !step.pause().isZero())
        .flatMap(
            step ->
                Optional.ofNullable(state.since())
                    .map(since -> Instant.parse(since).plus(step.pause())));
  }

  /**
   * An answer from before this time is to be repeated: through a pause, at its end, and after an
   * approval.
   */
  Optional<Instant> repeatBefore(Duration interval) {
    return Stream.concat(
            pauseEnd()
                .map(
                    end ->
                        rollout.now().isBefore(end)
                            ? rollout.now().minus(interval).plusNanos(1)
                            : end)
                .stream(),
            Stream.ofNullable(state.approvedAt()).map(Instant::parse))
        .max(Comparator.naturalOrder());
  }

  /**
   * The value of the annotation that is awaited. An edit that puts another step in this place
   * changes it.
   */
  Optional<String> approval() {
    return current()
        .filter(step -> step.waits() && state.reached() != null && state.approvedAt() == null)
        .map(
            step ->
                rollout.state().id()
                    + "-"
                    + Text.digest(step.summary()).substring(0, 4)
                    + "/"
                    + number());
  }

  private Steps withApproval() {
    return approval().filter(rollout::approves).isPresent()
        ? with(
            new StageTracking.StepState(
                state.passed(),
                state.reached(),
                state.since(),
                rollout.now().toString(),
                state.interrupted()))
        : this;
  }

  private Steps with(StageTracking.StepState changed) {
    return new Steps(rollout, changed, arrived);
  }

  Steps advance(List<StageProgress> earlier, List<Notice> news) {
    if (current().isEmpty()) {
      // Time with no pods is no part of a pause.
      return rollout.change().asleep()
          ? with(
              new StageTracking.StepState(
                  state.passed(), state.reached(), null, state.approvedAt(), state.interrupted()))
          : this;
    }
    StepSpec step = current().get();
    boolean othersPassed = earlier.stream().allMatch(StageProgress::passed);
    Optional<Instant> start = Optional.ofNullable(state.since()).map(Instant::parse);
    if (arrived < pods(step)
        || start.filter(time -> PauseAfterOutage.lostAPod(rollout, step, time)).isPresent()
        || earlier.stream().anyMatch(StageProgress::interruptsSteps)
        || rollout.change().halted()
        || (state.since() == null && !othersPassed)) {
      boolean interrupted =
          state.interrupted() || (state.since() != null && !rollout.change().halted());
      return with(
          new StageTracking.StepState(
              state.passed(), state.reached(), null, state.approvedAt(), interrupted));
    }
    String since =
        start
            .map(time -> PauseAfterOutage.shiftedStart(rollout, step, time, earlier))
            .orElse(rollout.now())
            .toString();
    Steps waiting =
        with(new StageTracking.StepState(
                state.passed(), step.summary(), since, state.approvedAt(), state.interrupted()))
            .withApproval();
    if (waiting.stop().isPresent() || !othersPassed) {
      if (state.reached() == null) {
        waiting.waits().ifPresent(wait -> news.add(EventReason.StepReached.saying(wait.words())));
      }
      return waiting;
    }
    news.add(
        EventReason.StepPassed.saying(
            title() + " of " + rollout.context().title() + " is passed."));
    List<String> passed =
        Stream.concat(state.passed().stream(), Stream.of(step.summary())).toList();
    return with(StageTracking.StepState.after(passed)).advance(earlier, news);
  }

  /**
   * Present while it waits with all well. An approval ends a pause early, unless the step has both.
   */
  Optional<Stop> stop() {
    boolean approved = state.approvedAt() != null;
    return current()
        .filter(any -> state.since() != null)
        .flatMap(
            step ->
                pauseEnd().filter(rollout.now()::isBefore).isPresent()
                        && (step.approval() || !approved)
                    ? Optional.of(Stop.Paused)
                    : Optional.of(Stop.AwaitingApproval)
                        .filter(any -> step.approval() && !approved));
  }

  Optional<Objection> waits() {
    return current()
        .map(
            step ->
                stop()
                    .map(stop -> Objection.lasting(stop.reason, words(stop)))
                    .orElseGet(() -> arriving(step)));
  }

  private Objection arriving(StepSpec step) {
    // A suspension stops the step, whether or not it has its pods.
    if (rollout.desired().suspended()) {
      return Objection.lasting(
          Reason.Suspended,
          title()
              + " waits, since Refloat is suspended. To go on: "
              + rollout.context().command("resume"));
    }
    return Objection.passing(
        title()
            + " waits for "
            + pods(step)
            + " pod(s) to be available on the new template, and to pass any checks.");
  }

  private String words(Stop stop) {
    String start =
        title() + " has " + rollout.onNewTemplate().size() + " pod(s) on the new template, and ";
    return stop == Stop.Paused
        ? start + "pauses until " + pauseEnd().orElseThrow().truncatedTo(ChronoUnit.SECONDS) + "."
        : start
            + "waits for approval. To go on, annotate the resource with "
            + Keys.APPROVED
            + "="
            + approval().orElseThrow()
            + " or run: "
            + rollout.context().command("promote");
  }

  String title() {
    return "Step " + number() + " of " + all(rollout).size();
  }
}
