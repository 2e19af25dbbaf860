package dev.refloat.feature.leader;

import dev.refloat.api.LeaderSpec;
import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.Attempt;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Selector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds out which pods lead. It asks all Ready pods, asks again whenever those change, and asks
 * once more just before a pod goes.
 */
record Leader(StagedRollout rollout, LeaderSpec spec, StageTracking.Task task) {
  private static final String TASK = "leader";

  /** Long enough for the one write that may lie between the answer and the eviction. */
  private static final Duration CURRENT = Duration.ofSeconds(2);

  /**
   * How long to wait before the leader command runs again, after a round that gave no clear leader.
   */
  private static final Duration AFTER_TROUBLE = Duration.ofSeconds(10);

  /**
   * Results older than this are discarded, such as those of commands that ended while the operator
   * was down.
   */
  private static final Duration STALE = Duration.ofSeconds(30);

  static Leader advance(StagedRollout rollout, LeaderSpec spec) {
    Leader last = new Leader(rollout, spec, rollout.state().task(TASK, spec.digest()));
    return rollout.awaitingWord().isEmpty() ? last : new Leader(rollout, spec, last.judged());
  }

  boolean leads(Pod pod) {
    return task.passed().contains(StagedRollout.key(pod));
  }

  /** Whether it was looked for among the pods that are Ready now. */
  boolean known() {
    return task.answer().filter(last -> last.about().equals(members())).isPresent();
  }

  /** Drops the last answer after a handover, so that the leader is looked for again. */
  Leader forgotten() {
    return spec.probe() instanceof Probe.Labels
        ? this
        : new Leader(rollout, spec, task.nextRound().with(null));
  }

  /** Empty if it is known who leads at this moment. */
  Optional<Objection> waits() {
    boolean current =
        spec.probe() instanceof Probe.Labels
            || (known()
                && !task.answer()
                    .orElseThrow()
                    .olderThan(
                        task.trouble().isPresent() && spec.probe() instanceof Probe.Run
                            ? AFTER_TROUBLE
                            : CURRENT,
                        rollout.now()));
    Optional<Objection> trouble =
        task.trouble()
            .map(
                last ->
                    Objection.lasting(Reason.AwaitingLeader, last.words() + ".").unlessPromoted());
    return current
        ? trouble.map(wait -> wait.asking(Optional.empty()))
        : Optional.of(
            trouble
                .orElse(Objection.passing("Refloat is looking for the leader."))
                .asking(attempt().ask(ready())));
  }

  Stream<String> helpers() {
    return attempt().helpersFor(rollout.awaitingWord().isEmpty() ? List.of() : ready());
  }

  private List<Pod> ready() {
    return rollout.pods().stream().filter(Pod::ready).toList();
  }

  private String members() {
    return Text.digest(
        ready().stream().map(pod -> pod.meta().uid()).sorted().toArray(String[]::new));
  }

  private Attempt attempt() {
    return Attempt.of(rollout, task, spec.probe(), members());
  }

  private StageTracking.Task judged() {
    if (spec.probe() instanceof Probe.Labels labels) {
      List<Pod> leaders =
          ready().stream().filter(pod -> Selector.of(labels).matches(pod.meta().labels())).toList();
      return task.withPassed(keys(leaders))
          .withIfNews(last(found(leaders, "none has the labels of leader.selector")));
    }
    List<Attempt.Result> outcomes = attempt().outcomes(ready());
    if (outcomes.isEmpty() || (outcomes.size() < ready().size() && !attempt().refused())) {
      return task;
    }
    if (outcomes.stream().allMatch(outcome -> outcome.at().isBefore(rollout.now().minus(STALE)))) {
      return task.nextRound();
    }
    List<Pod> leaders =
        outcomes.stream()
            .filter(outcome -> outcome.verdict().passed())
            .map(Attempt.Result::pod)
            .toList();
    Attempt.Result first = outcomes.get(0);
    // A rollback does not wait for every pod to answer, since a silent pod is likely to be the one
    // that must go.
    boolean allMustTell =
        leaders.isEmpty() || outcomes.size() < ready().size() || !rollout.rollsBack();
    Verdict verdict =
        outcomes.stream()
            .filter(
                outcome ->
                    allMustTell
                        && !outcome.verdict().passed()
                        && outcome.verdict().result() != Verdict.Result.Failed)
            .findFirst()
            .map(
                silent ->
                    Verdict.Result.NoAnswer.saying(
                        "Pod "
                            + silent.pod().name()
                            + " does not tell whether it leads: "
                            + silent.verdict().words()))
            .orElse(found(leaders, "for " + first.pod().name() + " " + first.verdict().words()));
    StageTracking.Task next = task.withPassed(keys(leaders));
    // A call can be repeated with no write.
    return verdict.passed() || spec.probe() instanceof Probe.Run
        ? next.nextRound().with(last(verdict))
        : next.withIfNews(last(verdict));
  }

  private static Verdict found(List<Pod> leaders, String whyNone) {
    return leaders.isEmpty()
        ? Verdict.Result.Failed.saying("No Ready pod leads: " + whyNone)
        : Verdict.PASSED;
  }

  private static List<String> keys(List<Pod> pods) {
    return pods.stream().map(StagedRollout::key).toList();
  }

  private StageTracking.Last last(Verdict verdict) {
    return StageTracking.Last.of(verdict, members(), "", rollout.now());
  }
}
