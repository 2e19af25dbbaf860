package dev.refloat.core.stage;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The resource's checks, put to some pods outside a release: to a member that leaves or joins, a
 * leader's successor, or a pod that was rolled back. One question is open at a time. A failure is
 * tried again, and counts against no {@code failureLimit}.
 */
public record SpotCheck(
    StagedRollout rollout, List<CheckSpec> checks, List<Pod> pods, StageTracking.Task task) {
  private record Question(Pod pod, CheckSpec check) {
    String key() {
      return Text.digest(pod.meta().uid(), check.digest());
    }
  }

  /**
   * As status has it, with no pods yet.
   *
   * @param purpose names its task
   * @param about all answers are forgotten when this changes
   */
  public static SpotCheck stored(
      StagedRollout rollout, CheckSpec.When when, String purpose, String about) {
    List<CheckSpec> checks =
        rollout.spec().checks().stream().filter(check -> check.when() == when).toList();
    // No check of the user's can have a name with a colon.
    return new SpotCheck(
        rollout, checks, List.of(), rollout.state().task("check/:" + purpose, Text.digest(about)));
  }

  public SpotCheck with(StageTracking.Task other) {
    return new SpotCheck(rollout, checks, pods, other);
  }

  /** For these pods, with the answers of this pass. */
  public SpotCheck of(List<Pod> asked) {
    boolean aboutOthers =
        task.trouble()
            .filter(last -> asked.stream().map(StagedRollout::key).noneMatch(last.about()::equals))
            .isPresent();
    return new SpotCheck(rollout, checks, asked, aboutOthers ? task.with(null) : task).advanced();
  }

  /** Without its passes, if all pods passed longer ago than that. They are then asked again. */
  public SpotCheck validFor(Duration time) {
    boolean expired =
        passed() && task.answer().filter(last -> last.olderThan(time, rollout.now())).isPresent();
    return expired && !pods.isEmpty()
        ? with(task.withPassed(List.of()).with(null)).advanced()
        : this;
  }

  public boolean passed() {
    return next().isEmpty();
  }

  /** The first pod that has not passed. */
  public Optional<Pod> awaited() {
    return next().map(Question::pod);
  }

  /** Whether the latest answer was this pod's no. */
  public boolean failsOn(Pod pod) {
    return task.answer()
        .filter(
            last -> last.is(Verdict.Result.Failed) && last.about().equals(StagedRollout.key(pod)))
        .isPresent();
  }

  /** Empty once all have passed. */
  public Optional<Objection> waits() {
    return next()
        .map(
            question ->
                task.trouble()
                    .map(
                        last ->
                            Objection.lasting(
                                Reason.CheckFailing,
                                "Check "
                                    + question.check().name()
                                    + (last.is(Verdict.Result.Failed)
                                        ? " fails on"
                                        : " has no answer for")
                                    + " pod "
                                    + last.pod()
                                    + ": "
                                    + last.words()
                                    + "."
                                    + rollout.logsOrRetry(task, question.check().interval())))
                    .orElse(
                        Objection.passing(
                            "Check "
                                + question.check().name()
                                + " has yet to pass on pod "
                                + question.pod().name()
                                + "."))
                    .asking(ask()));
  }

  public Optional<Action> ask() {
    return due().flatMap(question -> attempt(question).ask(List.of(question.pod())));
  }

  public Stream<String> helpers() {
    return next().stream()
        .flatMap(question -> attempt(question).helpersFor(List.of(question.pod())));
  }

  private SpotCheck advanced() {
    return due()
        .flatMap(
            question ->
                attempt(question).outcomes(List.of(question.pod())).stream()
                    .findFirst()
                    .map(result -> with(after(question, result)).advanced()))
        .orElse(this);
  }

  private StageTracking.Task after(Question question, Attempt.Result result) {
    StageTracking.Task next =
        task.nextRound()
            .with(
                StageTracking.Last.of(
                    result.verdict(),
                    StagedRollout.key(question.pod()),
                    question.pod().name(),
                    rollout.now()));
    return result.verdict().passed()
        ? next.withPassed(
                Stream.concat(task.passedPods().stream(), Stream.of(question.key())).toList())
            .keeping("")
        : next.failedOnceMore().keeping(result.log().orElse(""));
  }

  private Optional<Question> next() {
    Set<String> passed = task.passedPods();
    return pods.stream()
        .flatMap(pod -> checks.stream().map(check -> new Question(pod, check)))
        .filter(question -> !passed.contains(question.key()))
        .findFirst();
  }

  private Optional<Question> due() {
    return next()
        .filter(
            question ->
                task.trouble()
                    .filter(last -> !last.olderThan(question.check().interval(), rollout.now()))
                    .isEmpty());
  }

  private Attempt attempt(Question question) {
    return Attempt.of(rollout, task, question.check().probe(), question.check().digest());
  }
}
