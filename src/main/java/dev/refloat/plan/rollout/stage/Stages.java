package dev.refloat.plan.rollout.stage;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Warning;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Helpers;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One change on its way through {@code spec.rollout}, with all that this pass has learnt.
 *
 * <ol>
 *   <li>What status holds is advanced by the answers of this pass and the helper pods that have
 *       ended.
 *   <li>If a pass is cut short, what it learnt is asked again: status is never ahead of the truth.
 *   <li>A helper pod is deleted only once its answer is in status, and a pod goes for a change only
 *       once status knows of that change.
 * </ol>
 */
public final class Stages {
  final Stage stage;
  final Trial trial;
  final Checks checks;
  final Steps steps;
  final Canary canary;
  final Optional<Leader> leader;
  final Optional<Handover> handover;
  private final List<Notice> news = new ArrayList<>();
  private final StageTracking state;

  public Stages(PlanInput input, DesiredState desired, Child child, PodChange change) {
    stage = Recheck.beginIfDue(Stage.of(input, desired, child, change));
    canary = new Canary(stage);
    List<Pod> updated = Stream.concat(change.updated().stream(), canary.pods().stream()).toList();
    Steps approved = Steps.of(stage, updated);
    trial = Trial.advance(stage, news);
    checks =
        Checks.of(
            stage,
            stage.spec().checks().stream()
                .map(
                    check ->
                        CheckRun.advance(
                            stage, check, updated, approved.repeatBefore(check.interval()), news))
                .toList());
    steps = approved.advance(checks, trial.open(), news);
    handover =
        stage
            .spec()
            .leader()
            .flatMap(
                spec ->
                    spec.handover().map(run -> Handover.advance(stage, run, spec.digest(), news)));
    leader =
        stage
            .spec()
            .leader()
            .map(spec -> Leader.advance(stage, spec))
            .map(
                found ->
                    handover.filter(Handover::justEnded).isPresent() ? found.forgotten() : found);
    state = advanced();
  }

  private StageTracking advanced() {
    StageTracking last = stage.state();
    PodChange change = stage.change();
    Child child = stage.child();
    boolean arrived =
        change.outdated().isEmpty()
            && child.replicas() > 0
            && stage.available(change.updated()).size() >= child.replicas()
            && (!stage.isDeployment() || child.countsAllAvailable());
    boolean proven = arrived && steps.current().isEmpty() && checks.passed();
    // The note of a promotion goes with the last old pod.
    boolean moot =
        (stage.promoted() && change.toReplace().isEmpty())
            || (!stage.isDeployment() && child.replicas() == 0);
    List<StageTracking.Task> ofChecks = checks.all().stream().map(CheckRun::task).toList();
    List<StageTracking.Task> tasks =
        proven
            ? ofChecks.stream().map(task -> task.withPassed(Set.of()).keeping("")).toList()
            : Stream.of(
                    Stream.of(trial.task()),
                    ofChecks.stream(),
                    checks.fresh().stream().map(NewCheck::task),
                    leader.map(Leader::task).stream(),
                    handover.map(Handover::task).stream())
                .flatMap(some -> some)
                .toList();
    return new StageTracking(
        last.change(),
        last.id(),
        last.retry(),
        proven ? last.change() : last.proven(),
        last.staged() && !proven && !moot,
        stage.opened()
            || (stage.isDeployment() && !change.halted() && beforeOwnRollout().isEmpty()),
        steps.state(),
        tasks.stream()
            .filter(task -> task.answer().isPresent() || task.usable() || task.round() > 0)
            .toList(),
        proven && stage.desired().rolledBack().isEmpty() ? List.of() : last.kept(),
        proven ? "" : last.zone(),
        proven && stage.desired().rolledBack().isEmpty() && !stage.desired().leftBehind(child)
            ? ""
            : last.began(),
        proven || moot ? "" : last.suspects(),
        proven && last.staged()
            ? stage.spec().checks().stream().map(CheckSpec::digest).toList()
            : last.provenChecks());
  }

  /**
   * What status is to remember once that step is taken. Empty when stages are no longer asked for
   * and nothing is left of them.
   */
  public Optional<StageTracking> after(Step step) {
    if (!stage.spec().hasStages()
        && !stage.change().needsTrialOfWayBack()
        && !trial.open()
        && stage.helperObjects().equals(Helpers.NONE)) {
      return Optional.empty();
    }
    return Optional.of(
        stage.change().toReplace().stream()
            .filter(
                pod ->
                    pod.ready()
                        && (step.equals(new Step.Evict(pod.meta()))
                            || step.equals(new Step.DeletePod(pod.meta()))))
            .findFirst()
            .map(pod -> state.inZone(zoneOf(stage.input(), pod)))
            .orElse(state));
  }

  /** Empty if its node has none, or it has no node. */
  public static String zoneOf(PlanInput input, Pod pod) {
    return input
        .snapshot()
        .workload()
        .flatMap(
            workload ->
                input
                    .snapshot()
                    .topology()
                    .label(pod.node(), workload.options().rollout().zoneKey()))
        .orElse("");
  }

  StageTracking state() {
    return state;
  }

  public List<Warning> warnings() {
    String title = stage.input().title();
    return Stream.concat(
            trial
                .waived()
                .filter(any -> !stage.change().outdated().isEmpty())
                .map(
                    words ->
                        Warning.Cause.RollbackNotTried.saying(
                            title + " goes back with no trial, since the trial pod " + words + "."))
                .stream(),
            checks.fresh().stream().flatMap(check -> check.warning().stream()))
        .toList();
  }

  /** The pods that fail a check after a revert, and have yet to be restarted for that. */
  public List<Pod> toRestart() {
    return checks.all().stream().flatMap(run -> run.failingSuspect().stream()).distinct().toList();
  }

  public List<Notice> news() {
    return List.copyOf(news);
  }

  /** Whether the change has yet to pass its steps and checks. */
  public boolean unproven() {
    return state.staged();
  }

  /** Whether a step waits with all well, which stops the deadline's clock. */
  public boolean stepWaits() {
    return steps.reason().isPresent();
  }

  /** Names this try of this change. */
  public String id() {
    return state.id();
  }

  /** The pods that are available with all that is asked for. */
  public int arrived() {
    return steps.arrived();
  }

  /** Those of a Deployment's step. */
  public List<Pod> extraPods() {
    return canary.pods();
  }

  public int canariesAvailable() {
    return stage.available(canary.pods()).size();
  }

  /** Why a check has failed the rollout, if one has. */
  public Optional<String> failure() {
    return checks.failure();
  }

  /** What is wrong with the trial or a check, with no advice: for the cause of a rollback. */
  public Optional<String> trouble() {
    return trial
        .task()
        .trouble()
        .filter(any -> trial.open())
        .map(last -> "The trial pod " + last.words() + ".")
        .or(
            () ->
                checks.all().stream()
                    .flatMap(run -> run.task().trouble().map(run::sentence).stream())
                    .findFirst())
        .or(() -> canary.fault().map(words -> words + "."));
  }

  /** Whether a trial, a check or a step holds, and not merely a pod that is on its way. */
  public boolean holds() {
    return (trial.open() && trial.askedFor())
        || !checks.passed()
        || checks.anyTrouble()
        || stepWaits();
  }

  public Optional<Wait> trial() {
    return trial.waits();
  }

  public Optional<Wait> checks() {
    return checks.waits();
  }

  /** A check before a pod waits for the leader to be known, which decides whose turn it is. */
  public Optional<Wait> checksBefore(Pod pod) {
    return !runsBefore(pod) && seeksLeader() ? Optional.empty() : checks.waitsBefore(List.of(pod));
  }

  /** Such a check may leave its pod unready while it runs. */
  public boolean runsBefore(Pod pod) {
    return checks.all().stream().anyMatch(run -> run.runsAgainst(pod));
  }

  /**
   * Present once the step has its pods. One that is missing counts, since it may return on the new
   * template.
   */
  public Optional<Wait> step() {
    int spent = stage.child().replicas() - stage.change().outdated().size();
    return steps.current().filter(step -> spent >= steps.pods(step)).flatMap(any -> steps.waits());
  }

  public boolean stepWillWait() {
    return steps.current().filter(StepSpec::waits).isPresent();
  }

  public boolean leads(Pod pod) {
    return leader.filter(found -> found.leads(pod)).isPresent();
  }

  /** Whether it has yet to be looked for among the pods that are Ready now. */
  public boolean seeksLeader() {
    return leader.filter(found -> !found.known()).isPresent();
  }

  public String zone() {
    return state.zone();
  }

  /** Until it is known who leads, and that pod has handed over if it does. */
  public Optional<Wait> leader(Pod pod) {
    return handover
        .flatMap(Handover::whileRunning)
        .or(() -> leader.flatMap(Leader::waits))
        .or(
            () ->
                handover
                    .filter(any -> leads(pod) && !successors().isEmpty())
                    .map(found -> found.from(pod, successors())));
  }

  public boolean handsOver(Pod pod) {
    return handover
        .filter(found -> found.attempt().helpersFor(List.of(pod)).findAny().isPresent())
        .isPresent();
  }

  public boolean lacksSuccessor() {
    return handover.isPresent() && successors().isEmpty();
  }

  private List<Pod> successors() {
    return stage.available(stage.change().updated()).stream().filter(pod -> !leads(pod)).toList();
  }

  /**
   * What keeps the workload from being Ready once no pod is left to go, by the name of its rule.
   */
  public Optional<Map.Entry<String, Wait>> beforeReady() {
    return first(
        Optional.empty(), checks.waits(), stage.isDeployment() ? Optional.empty() : step());
  }

  /** What keeps a Deployment paused. Once its own rollout has begun, only a failing check does. */
  public Optional<Map.Entry<String, Wait>> ofDeployment() {
    return state.opened()
        ? first(Optional.empty(), checks.waits().filter(any -> checks.failing()), Optional.empty())
        : beforeOwnRollout();
  }

  private Optional<Map.Entry<String, Wait>> beforeOwnRollout() {
    Optional<Wait> step = steps.waits().map(wait -> canary.trouble().orElse(wait));
    return first(trial.waits(), checks.waits(), step)
        .or(
            () ->
                checks
                    .waitsBefore(
                        stage.change().outdated().stream()
                            .filter(pod -> pod.ready() || runsBefore(pod))
                            .toList())
                    .map(wait -> Map.entry("ChecksPass", wait)));
  }

  /** An inquiry says least. */
  private static Optional<Map.Entry<String, Wait>> first(
      Optional<Wait> trial, Optional<Wait> checks, Optional<Wait> step) {
    return trial
        .map(wait -> Map.entry("TrialPassed", wait))
        .or(
            () ->
                checks
                    .filter(wait -> !wait.inquiry() || step.isEmpty())
                    .map(wait -> Map.entry("ChecksPass", wait)))
        .or(() -> step.map(wait -> Map.entry("StepOpen", wait)));
  }
}
