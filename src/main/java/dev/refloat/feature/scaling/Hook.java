package dev.refloat.feature.scaling;

import dev.refloat.api.EventReason;
import dev.refloat.api.Notice;
import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.Attempt;
import dev.refloat.core.stage.HelperStart;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.task.Helper;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The command {@code leave} or {@code join} for one member. It is run again until it has passed.
 *
 * @param member a stand-in, so that the command goes on if the pod is lost
 */
record Hook(StagedRollout rollout, Probe.Run run, Pod member, StageTracking.Task task) {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /**
   * The kubelet ends a command that hangs a moment after its time, and only then reports the
   * output.
   */
  private static final Duration KUBELET_KILL_GRACE = Duration.ofSeconds(15);

  private static final int LONGEST_OUTPUT = 300;

  static Hook advance(
      StagedRollout rollout, Probe.Run run, MemberNote note, String ip, List<Notice> news) {
    Hook last =
        new Hook(
            rollout,
            withinDeadline(run, rollout.workload().options()),
            Pod.standIn(note.pod(), ip),
            rollout.lastingTask(note.leaving() ? "leave" : "join", Text.digest(note.text())));
    Optional<Attempt.Result> result =
        last.passed() || last.isBackingOff() || last.isBeingEnded()
            ? Optional.empty()
            : last.attempt().outcomes(List.of(last.member)).stream().findFirst();
    if (result.isEmpty()) {
      return last;
    }
    Hook now = new Hook(rollout, last.run, last.member, last.after(result.get()));
    String pod = "Pod " + note.pod() + " of " + rollout.context().title();
    if (now.passed()) {
      news.add(
          note.leaving()
              ? EventReason.MemberLeft.saying(pod + " has left.")
              : EventReason.MemberJoined.saying(pod + " has joined."));
    } else if (last.trouble().isEmpty()) {
      news.add(
          EventReason.HookFailure.warning(now.trouble().orElseThrow() + rollout.logsOf(now.task)));
    }
    return now;
  }

  /**
   * Unless the user has chosen a time, a command that hangs is ended by the deadline, so that
   * status has its output then.
   */
  private static Probe.Run withinDeadline(Probe.Run run, RefloatSpec options) {
    int seconds =
        run.source().has("timeoutSeconds")
            ? run.timeoutSeconds()
            : Math.min(run.timeoutSeconds(), options.progressDeadlineSeconds());
    return new Probe.Run(
        run.command(), run.args(), run.image(), run.env(), run.resources(), seconds, run.source());
  }

  boolean passed() {
    return task.answer().filter(last -> last.is(Verdict.Result.Passed)).isPresent();
  }

  boolean running() {
    return helpers().findAny().isPresent();
  }

  boolean runsOrHasPassed() {
    return running() || passed();
  }

  Stream<String> helpers() {
    return passed() ? Stream.empty() : attempt().helpersFor(List.of(member));
  }

  /** Empty once it has passed. */
  Optional<Objection> waits() {
    String logs =
        helpers()
            .findFirst()
            .map(
                pod ->
                    " See its output: kubectl -n "
                        + rollout.child().meta().namespace()
                        + " logs "
                        + pod)
            .orElse("");
    return Optional.of(
            trouble()
                .map(
                    words ->
                        Objection.lasting(
                            Reason.HookFailing,
                            words
                                + (task.log().isEmpty()
                                    ? " It is tried again."
                                    : rollout.logsOf(task))))
                .orElse(
                    Objection.passing(
                        "The hook "
                            + task.name()
                            + " has yet to end for pod "
                            + member.name()
                            + "."
                            + logs)))
        .filter(any -> !passed());
  }

  Optional<Action> start(Pod peer) {
    return passed() || isBackingOff() || running()
        ? Optional.empty()
        : new HelperStart(
                rollout.context(),
                attempt().helperFor(member, run, Map.of("REFLOAT_PEER", peer), true),
                false)
            .next();
  }

  private Optional<String> trouble() {
    return task.trouble()
        .map(
            last ->
                "The hook "
                    + task.name()
                    + " fails for pod "
                    + member.name()
                    + ": "
                    + last.words()
                    + ".");
  }

  private StageTracking.Task after(Attempt.Result result) {
    String output = helper().flatMap(Helper::ended).map(end -> end.output().strip()).orElse("");
    String end =
        output.substring(
            output.offsetByCodePoints(
                0, Math.max(0, output.codePointCount(0, output.length()) - LONGEST_OUTPUT)));
    Verdict verdict =
        result.verdict().passed() || end.isEmpty()
            ? result.verdict()
            : result
                .verdict()
                .result()
                .saying(result.verdict().words() + ", and its last output is \"" + end + "\"");
    StageTracking.Task next =
        task.nextRound().with(StageTracking.Last.of(verdict, "", member.name(), rollout.now()));
    return verdict.passed()
        ? next.keeping("")
        : next.failedOnceMore().keeping(result.log().orElse(""));
  }

  private boolean isBackingOff() {
    Duration pause =
        Collections.min(
            List.of(FIRST_PAUSE.multipliedBy(Math.max(1, task.failures())), LONGEST_PAUSE));
    return task.trouble().filter(last -> !last.olderThan(pause, rollout.now())).isPresent();
  }

  private boolean isBeingEnded() {
    return helper()
        .filter(
            helper ->
                helper.pod().started()
                    && helper.ended().isEmpty()
                    && rollout
                        .now()
                        .isBefore(
                            helper.meta().created().plus(run.timeout()).plus(KUBELET_KILL_GRACE)))
        .isPresent();
  }

  private Optional<Helper> helper() {
    return rollout.helpers(attempt().token()).stream().findFirst();
  }

  /** Its token leaves the release out, so that a new template does not cut the command short. */
  private Attempt attempt() {
    return new Attempt(
        rollout,
        task,
        run,
        Text.digest(task.name(), task.digest(), Integer.toString(task.round())));
  }
}
