package dev.refloat.feature.trialpod;

import dev.refloat.api.EventReason;
import dev.refloat.api.Notice;
import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.api.Warning;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.HelperStart;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageReport;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.task.Helper;
import dev.refloat.task.HelperPod;
import dev.refloat.workload.Fault;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The trial pod: whether the kubelet could start the new template, before any pod goes for it. */
record TrialPod(StagedRollout rollout, StageTracking.Task task) implements StageProgress {
  /** The kubelet's own retries slow down to minutes. */
  private static final Duration FAILING_POD_LIVES = Duration.ofMinutes(1);

  private static final Duration AFTER_DISRUPTION = Duration.ofSeconds(10);

  static TrialPod advance(StagedRollout rollout, List<Notice> news) {
    TrialPod last =
        new TrialPod(
            rollout,
            rollout
                .state()
                .task(
                    HelperPod.TRIAL,
                    Text.digest(
                        rollout.spec().trialPod()
                            + " "
                            + checkImages(rollout)
                            + rollout.workload().options().releaseDigest())));
    if (!last.open()) {
      return last;
    }
    TrialPod now = new TrialPod(rollout, last.judged());
    if (!now.open() && now.waived().isEmpty()) {
      news.add(
          EventReason.TrialPassed.saying(
              "The trial pod of " + rollout.context().title() + " passed."));
    }
    return now;
  }

  /** A check whose image cannot be pulled would otherwise show that only after the first pod. */
  private static List<String> checkImages(StagedRollout rollout) {
    return rollout.spec().checks().stream()
        .filter(check -> rollout.state().staged() && !check.before())
        .flatMap(
            check ->
                check.probe() instanceof Probe.Run run ? Stream.of(run.image()) : Stream.empty())
        .filter(image -> !image.isEmpty())
        .distinct()
        .toList();
  }

  /** Whether it is needed and has not passed. */
  boolean open() {
    return (askedFor() || rollout.change().needsTrialOfWayBack() || holdsReturningPod())
        && WaitsFor.TRIAL_POD.appliesTo(rollout.change().occasion())
        && rollout.awaitsWord()
        && task.answer().filter(last -> last.is(Verdict.Result.Passed)).isEmpty()
        && waived().isEmpty();
  }

  /**
   * A pod that was lost while the trial of a rollback failed is starting again, and will be Ready.
   */
  private boolean holdsReturningPod() {
    return rollout.change().goesBack()
        && task.answer().filter(last -> last.is(Verdict.Result.Failed)).isPresent()
        && rollout.change().toReplace().stream().anyMatch(pod -> !pod.fails());
  }

  boolean askedFor() {
    return rollout.spec().trialPod() || !checkImages(rollout).isEmpty();
  }

  /** An undo to a template that was never good must pass the trial that the resource asks for. */
  private boolean mayBeWaived() {
    return rollout.change().goesBack()
        && !(askedFor() && rollout.desired().isReleasing(rollout.child()));
  }

  /** Why a rollback goes on with no trial. Only a fault of the template may hold one. */
  Optional<String> waived() {
    return task.answer()
        .filter(last -> last.is(Verdict.Result.CannotRun))
        .map(StageTracking.Last::words);
  }

  Optional<Objection> waits() {
    if (!open()) {
      return Optional.empty();
    }
    return Optional.of(
        task.trouble()
            .map(
                last ->
                    last.is(Verdict.Result.Failed)
                        ? failed(last)
                        : Objection.passing("The trial pod " + last.words() + "."))
            .orElse(
                Objection.passing("The trial pod has yet to show that the new template can start.")
                    .asking(Optional.empty())));
  }

  @Override
  public Optional<Action> ask(Optional<Pod> next) {
    return next.flatMap(this::start);
  }

  private Optional<Action> start(Pod next) {
    boolean rests =
        task.failures() > 1
            && task.trouble()
                .filter(last -> !last.olderThan(AFTER_DISRUPTION, rollout.now()))
                .isPresent();
    if (!open() || rests || !rollout.helpers(attempt()).isEmpty()) {
      return Optional.empty();
    }
    HelperPod.Trial work =
        new HelperPod.Trial(
            rollout.spec().trialPod() || rollout.change().goesBack(),
            checkImages(rollout),
            node(next));
    return new HelperStart(
            rollout.context(),
            new HelperPod(
                rollout.ownerOfPods(),
                HelperPod.TRIAL,
                attempt(),
                "",
                rollout.child().template(),
                work,
                rollout.workload().options().helperPods(),
                false),
            false)
        .next();
  }

  @Override
  public Stream<String> helpers() {
    return rollout.helpers(attempt()).stream()
        .filter(any -> open())
        .map(helper -> helper.meta().name());
  }

  @Override
  public boolean admitsExtraPods() {
    return !open();
  }

  @Override
  public boolean interruptsSteps() {
    return open();
  }

  @Override
  public boolean holds() {
    return open() && askedFor();
  }

  @Override
  public Optional<Hold> beforeOwnRollout() {
    return waits().map(objection -> new Hold("TrialPassed", objection));
  }

  @Override
  public List<StageTracking.Task> tasks(boolean proven) {
    return proven ? List.of() : List.of(task);
  }

  @Override
  public boolean needsState() {
    return open();
  }

  @Override
  public Optional<String> trouble() {
    return task.trouble().filter(any -> open()).map(last -> "The trial pod " + last.words() + ".");
  }

  @Override
  public Stream<Warning> warnings() {
    return waived()
        .filter(any -> !rollout.change().outdated().isEmpty())
        .map(
            words ->
                Warning.Cause.RollbackNotTried.saying(
                    rollout.context().title()
                        + " goes back with no trial, since the trial pod "
                        + words
                        + "."))
        .stream();
  }

  @Override
  public void report(StageReport report) {
    if (open() || report.remembered(task).answer().isPresent()) {
      report.trial = report.result(HelperPod.TRIAL, task, 0);
    }
  }

  /** The next pod's, unless that pod may return elsewhere, or a node has turned a trial away. */
  private String node(Pod next) {
    Snapshot snapshot = rollout.context().snapshot();
    boolean stays =
        snapshot.history().stream()
            .filter(
                revision ->
                    revision.meta().name().equals(next.revision())
                        || next.meta().controlledBy(revision.meta().uid()))
            .anyMatch(revision -> revision.template().placedLike(rollout.child().template()));
    return stays && task.failures() == 0 && !snapshot.topology().notReady(next.node())
        ? next.node()
        : "";
  }

  private String attempt() {
    return rollout.attempt(task, "");
  }

  private StageTracking.Task judged() {
    Optional<String> refusal =
        HelperStart.refusals(rollout.context(), attempt(), false).values().stream().findFirst();
    if (refusal.isPresent()) {
      Verdict.Result result = mayBeWaived() ? Verdict.Result.CannotRun : Verdict.Result.Failed;
      return task.withIfNews(last(result.saying("is refused: " + refusal.get()), ""));
    }
    return rollout.helpers(attempt()).stream()
        .filter(helper -> !helper.meta().deleting() || rollout.neverEnds(helper))
        .findFirst()
        .map(this::judged)
        .orElse(task);
  }

  private StageTracking.Task judged(Helper helper) {
    // An autoscaler needs minutes to add a node, and does so only for a pod that keeps waiting.
    boolean hasNode = !helper.pod().node().isEmpty();
    boolean old =
        hasNode && !rollout.now().isBefore(helper.meta().created().plus(FAILING_POD_LIVES));
    Optional<String> byNode =
        helper
            .disrupted()
            .or(() -> Optional.of("lost").filter(any -> helper.meta().deleting()))
            .map(reason -> "was turned away by its node (" + reason + ")")
            .or(
                () ->
                    helper
                        .pod()
                        .fault()
                        .filter(fault -> old && !fault.current())
                        .map(Fault::description));
    boolean findsNoNode =
        !hasNode
            && (helper.pod().visiblyBroken()
                || !rollout.now().isBefore(helper.meta().created().plus(FAILING_POD_LIVES)));
    if (mayBeWaived() && (byNode.isPresent() || findsNoNode)) {
      return task.with(last(Verdict.Result.CannotRun.saying(byNode.orElse("finds no node")), ""));
    }
    if (byNode.isPresent()) {
      return task.nextRound()
          .failedOnceMore()
          .with(last(Verdict.Result.NoAnswer.saying(byNode.get()), ""));
    }
    if (helper.tried()) {
      return task.with(last(Verdict.PASSED, ""));
    }
    return helper
        .pod()
        .fault()
        .map(
            fault -> {
              // The details vary from try to try, so the first stand while the fault is the same.
              String about = Text.digest(fault.description());
              Verdict verdict =
                  (fault.current() && hasNode ? Verdict.Result.Failed : Verdict.Result.NoAnswer)
                      .saying(
                          fault.description()
                              + (fault.detail().isEmpty() ? "" : ": " + fault.detail()));
              StageTracking.Task noted =
                  task.answer()
                          .filter(last -> last.about().equals(about) && last.is(verdict.result()))
                          .isPresent()
                      ? task
                      : task.with(last(verdict, about));
              return old ? noted.nextRound() : noted;
            })
        .orElse(task);
  }

  private StageTracking.Last last(Verdict verdict, String about) {
    return StageTracking.Last.of(verdict, about, "", rollout.now());
  }

  @Override
  public boolean limitsRelease() {
    return holds();
  }

  private Objection failed(StageTracking.Last last) {
    Objection failed =
        Objection.lasting(
            Reason.TrialFailed,
            "The trial pod "
                + last.words()
                + ". Correct the resource or remove the cause, and it is tried again by itself.");
    return mayBeWaived() ? failed.unlessPromoted() : failed;
  }
}
