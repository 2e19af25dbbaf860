package dev.refloat.core.stage;

import dev.refloat.api.Probe;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.task.Helper;
import dev.refloat.task.HelperPod;
import dev.refloat.workload.Pod;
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
public record Attempt(StagedRollout rollout, StageTracking.Task task, Probe probe, String token) {
  private static final int COMMANDS_AT_ONCE = 5;

  /**
   * What was found of one pod.
   *
   * @param log the helper pod, if its command ran
   */
  public record Result(Pod pod, Verdict verdict, Optional<String> log, Instant at) {}

  public static Attempt of(
      StagedRollout rollout, StageTracking.Task task, Probe probe, String about) {
    return new Attempt(rollout, task, probe, rollout.attempt(task, about));
  }

  /** In the order of the pods. */
  public List<Result> outcomes(List<Pod> pods) {
    Map<String, Verdict> verdicts = new HashMap<>();
    rollout
        .context()
        .answers()
        .forEach(
            (step, answer) -> {
              if (step instanceof Action.Call call
                  && call.attempt().equals(token)
                  && answer instanceof Answer.Verdicts found) {
                verdicts.putAll(found.byPod());
              }
            });
    // While others run, a refusal may be for lack of the room that they take.
    if (refused()) {
      HelperStart.refusals(rollout.context(), token, false)
          .forEach(
              (pod, words) ->
                  verdicts.put(
                      pod.target(),
                      Verdict.Result.NoAnswer.saying("its pod is refused: " + words)));
    }
    List<Helper> helpers = rollout.helpers(token);
    return pods.stream()
        .flatMap(
            pod ->
                Optional.ofNullable(verdicts.get(pod.meta().uid()))
                    .or(() -> unreachable(pod))
                    .map(verdict -> new Result(pod, verdict, Optional.empty(), rollout.now()))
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
  public Optional<Action> ask(List<Pod> pods) {
    return ask(pods, Map.of());
  }

  /** A command also gets the names and IPs of the other pods, by the variable for each name. */
  public Optional<Action> ask(List<Pod> pods, Map<String, Pod> others) {
    if (probe instanceof Probe.Run run) {
      List<String> asked = rollout.helpers(token).stream().map(Helper::target).toList();
      return pods.stream()
          .filter(pod -> !asked.contains(pod.meta().uid()) && running() < COMMANDS_AT_ONCE)
          .findFirst()
          .flatMap(
              pod ->
                  new HelperStart(rollout.context(), helperFor(pod, run, others, false), false)
                      .next());
    }
    Map<String, String> targets = new TreeMap<>();
    pods.stream()
        .filter(pod -> unreachable(pod).isEmpty())
        .forEach(pod -> targets.put(pod.meta().uid(), target(pod)));
    return Optional.<Action>of(new Action.Call(task.name(), token, probe, targets))
        .filter(call -> !targets.isEmpty() && !rollout.context().answers().containsKey(call));
  }

  public HelperPod helperFor(Pod pod, Probe.Run run, Map<String, Pod> others, boolean keepsOutput) {
    Map<String, String> env =
        new TreeMap<>(Map.of("REFLOAT_POD", pod.name(), "REFLOAT_POD_IP", pod.ip()));
    others.forEach(
        (variable, other) ->
            env.putAll(Map.of(variable, other.name(), variable + "_IP", other.ip())));
    return new HelperPod(
        rollout.ownerOfPods(),
        task.name().replaceFirst("/.*", ""),
        token,
        pod.meta().uid(),
        rollout.child().template(),
        new HelperPod.Command(run, env, pod.node(), keepsOutput),
        rollout.workload().options().helperPods(),
        false);
  }

  /** The names of its helpers for these pods. */
  public Stream<String> helpersFor(List<Pod> pods) {
    return rollout.helpers(token).stream()
        .filter(helper -> pods.stream().anyMatch(pod -> pod.meta().uid().equals(helper.target())))
        .map(helper -> helper.meta().name());
  }

  public boolean refused() {
    return running() == 0 && !HelperStart.refusals(rollout.context(), token, false).isEmpty();
  }

  private long running() {
    return rollout.helpers(token).stream()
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
  private Optional<Result> outcome(Helper helper, Pod pod) {
    if (helper.meta().deleting() || !(probe instanceof Probe.Run run)) {
      return Optional.of(
              new Result(
                  pod,
                  Verdict.Result.NoAnswer.saying("its pod was lost"),
                  Optional.empty(),
                  rollout.now()))
          .filter(any -> rollout.neverEnds(helper));
    }
    Optional<Helper.End> end = helper.ended().filter(Helper.End::started);
    Optional<String> log = end.map(any -> helper.meta().name());
    Instant at = end.map(Helper.End::at).orElse(rollout.now());
    if (end.isPresent() && helper.disrupted().isEmpty()) {
      int code = end.get().exitCode();
      return Optional.of(
          new Result(
              pod,
              code == 0
                  ? Verdict.PASSED
                  : Verdict.Result.Failed.saying("its command exits with " + code),
              log,
              at));
    }
    boolean late = !rollout.now().isBefore(helper.meta().created().plus(run.timeout()));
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
        .map(words -> new Result(pod, Verdict.Result.NoAnswer.saying(words), log, at));
  }
}
