package dev.refloat.feature.checks;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.EventReason;
import dev.refloat.api.Notice;
import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.Attempt;
import dev.refloat.core.stage.HelperStart;
import dev.refloat.core.stage.PromQuery;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One check in one rollout.
 *
 * <ol>
 *   <li>Before any pod goes it must be known to be able to run.
 *   <li>Each pod is judged until it passes, with the interval between two tries.
 *   <li>A pause or an approval has all pods judged again.
 * </ol>
 *
 * @param targets the pods that it may be asked about
 */
record CheckRun(
    StagedRollout rollout, CheckSpec check, StageTracking.Task task, List<Pod> targets) {
  private static final int PODS_AT_ONCE = 24;

  /** Answers from before the horizon are repeated. */
  static CheckRun advance(
      StagedRollout rollout,
      CheckSpec check,
      List<Pod> updated,
      Optional<Instant> horizon,
      List<Notice> news) {
    List<Pod> targets =
        check.before()
            ? rollout.change().outdated()
            : Recheck.toCheck(rollout, rollout.available(updated));
    CheckRun run =
        new CheckRun(
            rollout, check, rollout.state().task("check/" + check.name(), check.digest()), targets);
    if (!rollout.staged() || run.failure().isPresent()) {
      return run;
    }
    return run.task.usable()
        ? run.judged(updated, news).repeated(horizon)
        : run.with(run.afterPreflight());
  }

  private CheckRun with(StageTracking.Task changed) {
    return new CheckRun(rollout, check, changed, targets);
  }

  /** The check's answer before this pass. */
  Optional<StageTracking.Last> earlierAnswer() {
    return rollout.state().task(task.name(), task.digest()).answer();
  }

  private Attempt attempt() {
    return Attempt.of(rollout, task, check.probe(), Boolean.toString(task.usable()));
  }

  private Optional<Pod> samplePod() {
    return rollout.pods().stream().findFirst();
  }

  private StageTracking.Task afterPreflight() {
    return preflight()
        .map(
            verdict ->
                verdict.result() == Verdict.Result.CannotRun
                    ? task.withIfNews(StageTracking.Last.of(verdict, "", "", rollout.now()))
                    : task.foundUsable())
        .orElse(task);
  }

  private Optional<Verdict> preflight() {
    if (check.probe() instanceof Probe.HttpGet get) {
      boolean hasPort =
          check.before() || get.portAmong(rollout.child().template().ports()).isPresent();
      return Optional.of(
          hasPort
              ? Verdict.PASSED
              : Verdict.Result.CannotRun.saying("the template has no port " + get.port()));
    }
    if (check.probe() instanceof Probe.Prometheus prometheus) {
      return new PromQuery(prometheus.query()).hasVariableOutsideQuotes()
          ? Optional.of(Verdict.Result.CannotRun.saying("$pod and $namespace must stand in quotes"))
          : attempt().outcomes(rollout.pods()).stream()
              .findFirst()
              .map(Attempt.Result::verdict)
              .or(this::withNoPod);
    }
    return HelperStart.refusals(rollout.context(), attempt().token(), true).values().stream()
        .findFirst()
        .map(words -> Verdict.Result.CannotRun.saying("its pod would be refused: " + words))
        .or(
            () ->
                Optional.of(Verdict.PASSED)
                    .filter(any -> HelperStart.passedDryRun(rollout.context(), attempt().token())))
        .or(this::withNoPod);
  }

  private Optional<Verdict> withNoPod() {
    return Optional.of(Verdict.PASSED).filter(any -> samplePod().isEmpty());
  }

  private CheckRun judged(List<Pod> updated, List<Notice> news) {
    Set<String> living = new HashSet<>();
    Stream.concat(updated.stream(), rollout.change().outdated().stream())
        .map(StagedRollout::key)
        .forEach(living::add);
    Set<String> passed = new HashSet<>(task.passedPods());
    passed.retainAll(living);
    StageTracking.Task next =
        task.trouble().filter(last -> !living.contains(last.about())).isPresent()
            ? task.with(null)
            : task;
    // A pod with no address is a verdict by itself, and must wait for its interval too.
    List<Attempt.Result> outcomes = rests() ? List.of() : attempt().outcomes(unjudged());
    for (Attempt.Result outcome : outcomes) {
      String key = StagedRollout.key(outcome.pod());
      if (outcome.verdict().passed()) {
        passed.add(key);
        next =
            next.trouble().filter(last -> !last.about().equals(key)).isPresent()
                ? next
                : next.with(last(outcome));
      }
    }
    long running = helpers().count() - outcomes.size();
    Optional<Attempt.Result> worst =
        outcomes.stream()
            // A new round ends the commands of this one, and a backup should not be cut short.
            .filter(outcome -> !outcome.verdict().passed() && !(check.before() && running > 0))
            .min(Comparator.comparing(outcome -> outcome.verdict().result()));
    if (worst.isPresent()) {
      next = next.nextRound().with(last(worst.get())).keeping(worst.get().log().orElse(next.log()));
      if (worst.get().verdict().result() == Verdict.Result.Failed) {
        next = rollout.isSuspect(worst.get().pod()) ? next : next.failedOnceMore();
        news.add(
            EventReason.CheckFailure.warning(
                    sentence(next.answer().orElseThrow()) + rollout.logsOf(next))
                .repeatedIf(
                    task.trouble().filter(last -> last.is(Verdict.Result.Failed)).isPresent()));
      }
    }
    return with(next.withPassed(passed));
  }

  private CheckRun repeated(Optional<Instant> horizon) {
    boolean due =
        !check.before()
            && unjudged().isEmpty()
            && !task.passedPods().isEmpty()
            && horizon
                .filter(
                    time ->
                        task.answer()
                            .filter(last -> last.olderThan(Duration.ZERO, time.minusNanos(1)))
                            .isPresent())
                .isPresent();
    return due ? with(task.nextRound().withPassed(Set.of())) : this;
  }

  private StageTracking.Last last(Attempt.Result outcome) {
    return StageTracking.Last.of(
        outcome.verdict(), StagedRollout.key(outcome.pod()), outcome.pod().name(), rollout.now());
  }

  private boolean rests() {
    return task.trouble()
        .filter(last -> !last.olderThan(check.interval(), rollout.now()))
        .isPresent();
  }

  List<Pod> unjudged() {
    Set<String> passed = task.passedPods();
    return targets.stream().filter(pod -> !passed.contains(StagedRollout.key(pod))).toList();
  }

  /**
   * Whether it can run and, unless it is for pods that are about to go, all its pods have passed.
   */
  boolean passed() {
    return task.usable()
        && failure().isEmpty()
        && (check.before() || (unjudged().isEmpty() && task.trouble().isEmpty()));
  }

  Optional<Pod> failingSuspect() {
    return task.answer()
        .filter(last -> last.is(Verdict.Result.Failed))
        .flatMap(
            last ->
                targets.stream()
                    .filter(
                        pod ->
                            StagedRollout.key(pod).equals(last.about()) && rollout.isSuspect(pod))
                    .findFirst());
  }

  /** Why it has failed the rollout, if it has, and the way out. */
  Optional<String> failure() {
    return check.failureLimit().orElse(Integer.MAX_VALUE) > task.failures()
        ? Optional.empty()
        : Optional.of(
            "%s (failure %d of %d%s). Change the template, or try it again: %s"
                .formatted(
                    task.trouble()
                        .map(this::sentence)
                        .map(Text::clause)
                        .orElse("Check " + check.name() + " has failed"),
                    task.failures(),
                    check.failureLimit().orElseThrow(),
                    task.log().isEmpty() ? "" : "; pod " + task.log() + " has its log",
                    rollout.context().command("retry")));
  }

  /** Empty unless its last answer was a bad one. */
  Optional<Objection> trouble() {
    return task.trouble()
        .map(
            last ->
                task.usable()
                    ? Objection.lasting(
                            Reason.CheckFailing,
                            sentence(last) + rollout.logsOrRetry(task, check.interval()))
                        .unlessPromoted()
                    : Objection.lasting(
                        Reason.CheckCannotRun,
                        sentence(last) + " Correct it or remove the cause."));
  }

  String sentence(StageTracking.Last last) {
    String what =
        !task.usable()
            ? "cannot run"
            : (last.is(Verdict.Result.Failed) ? "fails on" : "has no answer for")
                + " pod "
                + last.pod();
    return "Check " + check.name() + " " + what + ": " + last.words() + ".";
  }

  /** Its preflight, or else the question to those of these pods that have not passed. */
  Optional<Action> ask(List<Pod> pods) {
    if (task.usable()) {
      return rests()
          ? Optional.empty()
          : attempt().ask(unjudged().stream().filter(pods::contains).limit(PODS_AT_ONCE).toList());
    }
    return samplePod()
        .filter(any -> preflight().isEmpty())
        .flatMap(
            pod ->
                check.probe() instanceof Probe.Run run
                    ? new HelperStart(
                            rollout.context(), attempt().helperFor(pod, run, Map.of(), false), true)
                        .next()
                    : attempt().ask(List.of(pod)));
  }

  boolean runsAgainst(Pod pod) {
    return check.before()
        && rollout.staged()
        && attempt().helpersFor(List.of(pod)).findAny().isPresent()
        && unjudged().contains(pod);
  }

  Stream<String> helpers() {
    return attempt().helpersFor(rollout.staged() && failure().isEmpty() ? unjudged() : List.of());
  }
}
