package dev.refloat.plan.rollout.stage;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Text;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.step.Notice;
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
record Steps(Stage stage, StageTracking.StepState state, int arrived) {

  /** With an approval that has come since the last pass. */
  static Steps of(Stage stage, List<Pod> updated) {
    Steps last = new Steps(stage, stage.state().steps(), stage.available(updated).size());
    boolean edited =
        last.current().filter(step -> !step.summary().equals(last.state.reached())).isPresent();
    return edited
        ? last.with(new StageTracking.StepState(last.state.passed(), null, null, null))
        : last.withApproval();
  }

  static List<StepSpec> all(Stage stage) {
    return stage.state().rechecks() ? List.of() : stage.spec().stepsOf(stage.child().surges());
  }

  /** Empty after the last, and where steps do not apply. */
  Optional<StepSpec> current() {
    boolean apply = stage.staged() && !stage.opened();
    return all(stage).stream().skip(state.passed().size()).findFirst().filter(any -> apply);
  }

  int number() {
    return state.passed().size() + 1;
  }

  /** A Deployment that is scaled to nothing still has to prove its template on a pod. */
  int pods(StepSpec step) {
    return step.pods(Math.max(1, stage.child().replicas()));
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
                        stage.now().isBefore(end) ? stage.now().minus(interval).plusNanos(1) : end)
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
                stage.state().id()
                    + "-"
                    + Text.digest(step.summary()).substring(0, 4)
                    + "/"
                    + number());
  }

  private Steps withApproval() {
    return approval().filter(stage::approves).isPresent()
        ? with(
            new StageTracking.StepState(
                state.passed(), state.reached(), state.since(), stage.now().toString()))
        : this;
  }

  private Steps with(StageTracking.StepState changed) {
    return new Steps(stage, changed, arrived);
  }

  Steps advance(Checks checks, boolean trialOpen, List<Notice> news) {
    if (current().isEmpty()) {
      return this;
    }
    StepSpec step = current().get();
    if (arrived < pods(step)
        || trialOpen
        || checks.failing()
        || stage.change().halted()
        || (state.since() == null && !checks.passed())) {
      return with(
          new StageTracking.StepState(state.passed(), state.reached(), null, state.approvedAt()));
    }
    String since = requireNonNullElse(state.since(), stage.now().toString());
    Steps waiting =
        with(new StageTracking.StepState(state.passed(), step.summary(), since, state.approvedAt()))
            .withApproval();
    if (waiting.reason().isPresent() || !checks.passed()) {
      if (state.reached() == null) {
        waiting.waits().ifPresent(wait -> news.add(Notice.Action.StepReached.saying(wait.words())));
      }
      return waiting;
    }
    news.add(
        Notice.Action.StepPassed.saying(title() + " of " + stage.input().title() + " is passed."));
    List<String> passed =
        Stream.concat(state.passed().stream(), Stream.of(step.summary())).toList();
    return with(new StageTracking.StepState(passed, null, null, null)).advance(checks, false, news);
  }

  /**
   * Present while it waits with all well. An approval ends a pause early, unless the step has both.
   */
  Optional<Reason> reason() {
    boolean approved = state.approvedAt() != null;
    return current()
        .filter(any -> state.since() != null)
        .flatMap(
            step ->
                pauseEnd().filter(stage.now()::isBefore).isPresent()
                        && (step.approval() || !approved)
                    ? Optional.of(Reason.StepPaused)
                    : Optional.of(Reason.AwaitingApproval)
                        .filter(any -> step.approval() && !approved));
  }

  Optional<Wait> waits() {
    return current()
        .map(
            step ->
                reason()
                    .map(reason -> Wait.held(reason, words(step, reason)))
                    .orElseGet(() -> arriving(step)));
  }

  private Wait arriving(StepSpec step) {
    return Wait.routine(
        title()
            + " waits for "
            + pods(step)
            + " pod(s) to be available on the new template, and to pass any checks.");
  }

  private String words(StepSpec step, Reason reason) {
    String start = title() + " has " + pods(step) + " pod(s) on the new template, and ";
    return reason == Reason.StepPaused
        ? start + "pauses until " + pauseEnd().orElseThrow().truncatedTo(ChronoUnit.SECONDS) + "."
        : start
            + "waits for approval. To go on: "
            + stage.command("promote")
            + " (or annotate the resource with "
            + Keys.APPROVED
            + "="
            + approval().orElseThrow()
            + ")";
  }

  String title() {
    return "Step " + number() + " of " + all(stage).size();
  }
}
