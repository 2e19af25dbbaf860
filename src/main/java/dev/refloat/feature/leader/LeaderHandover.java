package dev.refloat.feature.leader;

import dev.refloat.api.EventReason;
import dev.refloat.api.Notice;
import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Verdict;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.Attempt;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The command that makes a leader step down. It is run again until the leader has. */
record LeaderHandover(
    StagedRollout rollout, Probe.Run run, StageTracking.Task task, boolean justEnded) {
  private static final Duration AFTER_SUCCESS = Duration.ofSeconds(30);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

  static LeaderHandover advance(
      StagedRollout rollout, Probe.Run run, String digest, List<Notice> news) {
    LeaderHandover last =
        new LeaderHandover(rollout, run, rollout.state().task("handover", digest), false);
    Optional<Attempt.Result> found =
        last.attempt().outcomes(rollout.awaitingWord()).stream().findFirst();
    if (found.isEmpty()) {
      return last;
    }
    Attempt.Result outcome = found.get();
    StageTracking.Task task =
        last.task
            .nextRound()
            .with(
                StageTracking.Last.of(
                    outcome.verdict(),
                    StagedRollout.key(outcome.pod()),
                    outcome.pod().name(),
                    rollout.now()));
    String subject =
        "The handover from pod " + outcome.pod().name() + " of " + rollout.context().title();
    if (outcome.verdict().passed()) {
      news.add(EventReason.HandoverEnded.saying(subject + " has ended."));
    } else {
      task = task.keeping(outcome.log().orElse(task.log()));
      news.add(
          EventReason.HandoverFailure.warning(
                  subject + " failed: " + outcome.verdict().words() + "." + rollout.logsOf(task))
              .repeatedIf(last.task.trouble().isPresent()));
    }
    return new LeaderHandover(rollout, run, task, true);
  }

  /**
   * Objects while the handover command runs. The command must not be cut short, and an answer about
   * who leads is not reliable until it ends.
   */
  Optional<Objection> whileRunning() {
    return helpers().findAny().map(any -> state(task.trouble()).asking(Optional.empty()));
  }

  /**
   * Holds a pod that leads, and starts its handover unless the last try was too recent. The
   * successor must pass the checks first.
   */
  Objection from(Pod leader, Successor successor) {
    Optional<StageTracking.Last> last =
        task.answer().filter(answer -> answer.about().equals(StagedRollout.key(leader)));
    boolean rests =
        last.filter(
                answer ->
                    !answer.olderThan(
                        answer.is(Verdict.Result.Passed) ? AFTER_SUCCESS : AFTER_FAILURE,
                        rollout.now()))
            .isPresent();
    if (rests) {
      return state(last).asking(Optional.empty());
    }
    return successor
        .waits()
        .orElseGet(
            () ->
                state(last)
                    .asking(
                        attempt()
                            .ask(List.of(leader), Map.of("REFLOAT_SUCCESSOR", successor.pod()))));
  }

  Stream<String> helpers() {
    return attempt().helpersFor(rollout.awaitingWord());
  }

  private Objection state(Optional<StageTracking.Last> last) {
    if (last.filter(answer -> !answer.is(Verdict.Result.Passed)).isPresent()) {
      return Objection.lasting(
              Reason.AwaitingLeader,
              "The handover fails: "
                  + last.get().words()
                  + "."
                  + (task.log().isEmpty() ? " It is tried again." : rollout.logsOf(task)))
          .unlessPromoted();
    }
    return last.isPresent() && task.round() > 1
        ? Objection.lasting(
                Reason.AwaitingLeader,
                "The handover ends well, but the pod still leads. It is tried again.")
            .unlessPromoted()
        : Objection.passing("The leader has yet to hand over.");
  }

  Attempt attempt() {
    return Attempt.of(rollout, task, run, "");
  }
}
