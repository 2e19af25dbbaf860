package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Probe;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Verdict;
import dev.refloat.observe.snapshot.Helper;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Step;
import dev.refloat.render.HelperPod;
import dev.refloat.render.PromQuery;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One round of a probe: how it is put to pods, and what has come of it. A call's answer is in this
 * pass alone, and a command's is in its pod until that is swept.
 *
 * @param token names the round, so that no answer is taken for another's
 */
record Attempt(Stage stage, StageTracking.Task task, Probe probe, String token) {
  private static final int COMMANDS_AT_ONCE = 5;

  /**
   * What was found of one pod.
   *
   * @param log the helper pod, if its command ran
   */
  record Outcome(Pod pod, Verdict verdict, Optional<String> log, Instant at) {}

  static Attempt of(Stage stage, StageTracking.Task task, Probe probe, String about) {
    return new Attempt(stage, task, probe, stage.attempt(task, about));
  }

  /** In the order of the pods. */
  List<Outcome> outcomes(List<Pod> pods) {
    Map<String, Verdict> verdicts = new HashMap<>();
    stage
        .input()
        .answers()
        .forEach(
            (step, answer) -> {
              if (step instanceof Step.Call call
                  && call.attempt().equals(token)
                  && answer instanceof Answer.Verdicts found) {
                verdicts.putAll(found.byPod());
              }
            });
    // While others run, a refusal may be for lack of the room that they take.
    if (refused()) {
      HelperStart.refusals(stage.input(), token, false)
          .forEach(
              (pod, words) ->
                  verdicts.put(
                      pod.target(),
                      Verdict.Result.NoAnswer.saying("its pod is refused: " + words)));
    }
    List<Helper> helpers = stage.helpers(token);
    return pods.stream()
        .flatMap(
            pod ->
                Optional.ofNullable(verdicts.get(pod.meta().uid()))
                    .or(() -> unreachable(pod))
                    .map(verdict -> new Outcome(pod, verdict, Optional.empty(), stage.now()))
                    .or(
                        () ->
                            helpers.stream()
                                .filter(helper -> helper.target().equals(pod.meta().uid()))
                                .findFirst()
                                .flatMap(helper -> outcome(helper, pod)))
                    .stream())
        .toList();
  }

  /** Empty if there is nothing to do but wait. */
  Optional<Step> ask(List<Pod> pods, Optional<Pod> successor) {
    if (probe instanceof Probe.Run run) {
      List<String> asked = stage.helpers(token).stream().map(Helper::target).toList();
      return pods.stream()
          .filter(pod -> !asked.contains(pod.meta().uid()) && running() < COMMANDS_AT_ONCE)
          .findFirst()
          .flatMap(
              pod -> new HelperStart(stage.input(), helperFor(pod, run, successor), false).next());
    }
    Map<String, String> targets = new TreeMap<>();
    pods.stream()
        .filter(pod -> unreachable(pod).isEmpty())
        .forEach(pod -> targets.put(pod.meta().uid(), target(pod)));
    return Optional.<Step>of(new Step.Call(task.name(), token, probe, targets))
        .filter(call -> !targets.isEmpty() && !stage.input().answers().containsKey(call));
  }

  HelperPod helperFor(Pod pod, Probe.Run run, Optional<Pod> successor) {
    Map<String, String> env =
        new TreeMap<>(Map.of("REFLOAT_POD", pod.name(), "REFLOAT_POD_IP", pod.ip()));
    successor.ifPresent(
        next ->
            env.putAll(
                Map.of("REFLOAT_SUCCESSOR", next.name(), "REFLOAT_SUCCESSOR_IP", next.ip())));
    return new HelperPod(
        stage.owner(),
        task.name().replaceFirst("/.*", ""),
        token,
        pod.meta().uid(),
        stage.child().template(),
        new HelperPod.Command(run, env, pod.node()),
        stage.desired().workload().options().helperPods(),
        false);
  }

  /** The names of its helpers for these pods. */
  Stream<String> helpersFor(List<Pod> pods) {
    return stage.helpers(token).stream()
        .filter(helper -> pods.stream().anyMatch(pod -> pod.meta().uid().equals(helper.target())))
        .map(helper -> helper.meta().name());
  }

  boolean refused() {
    return running() == 0 && !HelperStart.refusals(stage.input(), token, false).isEmpty();
  }

  private long running() {
    return stage.helpers(token).stream()
        .filter(helper -> helper.ended().isEmpty() && helper.disrupted().isEmpty())
        .count();
  }

  private Optional<Verdict> unreachable(Pod pod) {
    return probe instanceof Probe.HttpGet get
            && (pod.ip().isEmpty() || get.portAmong(pod.ports()).isEmpty())
        ? Optional.of(
            Verdict.Result.NoAnswer.saying(
                pod.ip().isEmpty() ? "the pod has no IP" : "the pod has no port " + get.port()))
        : Optional.empty();
  }

  private String target(Pod pod) {
    if (probe instanceof Probe.HttpGet get) {
      return get.url(pod.ip(), get.portAmong(pod.ports()).orElseThrow());
    }
    return new PromQuery(((Probe.Prometheus) probe).query())
        .filled(pod.name(), pod.meta().namespace());
  }

  /** A command that was killed has said nothing of its pod, whatever its exit code. */
  private Optional<Outcome> outcome(Helper helper, Pod pod) {
    if (helper.meta().deleting() || !(probe instanceof Probe.Run run)) {
      return Optional.of(
              new Outcome(
                  pod,
                  Verdict.Result.NoAnswer.saying("its pod was lost"),
                  Optional.empty(),
                  stage.now()))
          .filter(any -> stage.neverEnds(helper));
    }
    Optional<Helper.End> end = helper.ended().filter(Helper.End::started);
    Optional<String> log = end.map(any -> helper.meta().name());
    Instant at = end.map(Helper.End::at).orElse(stage.now());
    if (end.isPresent() && helper.disrupted().isEmpty()) {
      int code = end.get().exitCode();
      return Optional.of(
          new Outcome(
              pod,
              code == 0
                  ? Verdict.PASSED
                  : Verdict.Result.Failed.saying("its command exits with " + code),
              log,
              at));
    }
    boolean late = !stage.now().isBefore(helper.meta().created().plus(run.timeout()));
    // One that has no node may yet get one from an autoscaler.
    boolean stuck = helper.pod().visiblyBroken() && (late || !helper.pod().node().isEmpty());
    return helper
        .disrupted()
        .filter(reason -> !reason.equals("DeadlineExceeded"))
        .map(reason -> "its pod was stopped or turned away (" + reason + ")")
        .or(
            () ->
                helper
                    .ended()
                    .filter(ended -> !ended.started())
                    .map(any -> "its command cannot be started"))
        .or(() -> Optional.of("its pod " + helper.pod().trouble()).filter(any -> stuck))
        .or(
            () ->
                Optional.of("no answer within " + run.timeout().toSeconds() + " s")
                    .filter(any -> late || helper.disrupted().isPresent()))
        .map(words -> new Outcome(pod, Verdict.Result.NoAnswer.saying(words), log, at));
  }
}
