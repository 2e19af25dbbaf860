package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Probe;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Verdict;
import dev.refloat.observe.snapshot.Fault;
import dev.refloat.observe.snapshot.Helper;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.HelperPod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The trial pod: whether the kubelet could start the new template, before any pod goes for it. */
record Trial(Stage stage, StageTracking.Task task) {
  /** The kubelet's own retries slow down to minutes. */
  private static final Duration FAILING_POD_LIVES = Duration.ofMinutes(1);

  private static final Duration AFTER_DISRUPTION = Duration.ofSeconds(10);

  static Trial advance(Stage stage, List<Notice> news) {
    Trial last =
        new Trial(
            stage,
            stage
                .state()
                .task(
                    HelperPod.TRIAL,
                    Text.digest(
                        stage.spec().trialPod()
                            + " "
                            + checkImages(stage)
                            + stage.desired().workload().options().releaseDigest())));
    if (!last.open()) {
      return last;
    }
    Trial now = new Trial(stage, last.judged());
    if (!now.open() && now.waived().isEmpty()) {
      news.add(
          Notice.Action.TrialPassed.saying(
              "The trial pod of " + stage.input().title() + " passed."));
    }
    return now;
  }

  /** A check whose image cannot be pulled would otherwise show that only after the first pod. */
  private static List<String> checkImages(Stage stage) {
    return stage.spec().checks().stream()
        .filter(check -> stage.state().staged() && !check.before())
        .flatMap(
            check ->
                check.probe() instanceof Probe.Run run ? Stream.of(run.image()) : Stream.empty())
        .filter(image -> !image.isEmpty())
        .distinct()
        .toList();
  }

  /** Whether it is needed and has not passed. */
  boolean open() {
    return (askedFor() || stage.change().needsTrialOfWayBack() || holdsReturningPod())
        && stage.awaitsWord()
        && task.answer().filter(last -> last.is(Verdict.Result.Passed)).isEmpty()
        && waived().isEmpty();
  }

  /**
   * A pod that was lost while the trial of a rollback failed is starting again, and will be Ready.
   */
  private boolean holdsReturningPod() {
    return stage.change().goesBack()
        && task.answer().filter(last -> last.is(Verdict.Result.Failed)).isPresent()
        && stage.change().toReplace().stream().anyMatch(pod -> !pod.fails());
  }

  boolean askedFor() {
    return stage.spec().trialPod() || !checkImages(stage).isEmpty();
  }

  /** Why a rollback goes on with no trial. Only a fault of the template may hold one. */
  Optional<String> waived() {
    return task.answer()
        .filter(last -> last.is(Verdict.Result.CannotRun))
        .map(StageTracking.Last::words);
  }

  Optional<Wait> waits() {
    if (!open()) {
      return Optional.empty();
    }
    return Optional.of(
        task.trouble()
            .map(
                last ->
                    last.is(Verdict.Result.Failed)
                        ? Wait.held(
                            Reason.TrialFailed,
                            "The trial pod "
                                + last.words()
                                + ". Correct the resource or remove the cause; it is tried again by"
                                + " itself."
                                + (stage.change().goesBack() ? stage.wayPast() : ""))
                        : Wait.routine("The trial pod " + last.words() + "."))
            .orElse(
                Wait.routine("The trial pod has yet to show that the new template can start.")
                    .asking(Optional.empty())));
  }

  Optional<Step> ask(Pod next) {
    boolean rests =
        task.failures() > 1
            && task.trouble()
                .filter(last -> !last.olderThan(AFTER_DISRUPTION, stage.now()))
                .isPresent();
    if (!open() || rests || !stage.helpers(attempt()).isEmpty()) {
      return Optional.empty();
    }
    HelperPod.Trial work =
        new HelperPod.Trial(
            stage.spec().trialPod() || stage.change().goesBack(), checkImages(stage), node(next));
    return new HelperStart(
            stage.input(),
            new HelperPod(
                stage.owner(),
                HelperPod.TRIAL,
                attempt(),
                "",
                stage.child().template(),
                work,
                stage.desired().workload().options().helperPods(),
                false),
            false)
        .next();
  }

  Stream<String> helpers() {
    return stage.helpers(attempt()).stream()
        .filter(any -> open())
        .map(helper -> helper.meta().name());
  }

  /** The next pod's, unless that pod may return elsewhere, or a node has turned a trial away. */
  private String node(Pod next) {
    Snapshot snapshot = stage.input().snapshot();
    boolean stays =
        snapshot.history().stream()
            .filter(
                revision ->
                    revision.meta().name().equals(next.revision())
                        || next.meta().controlledBy(revision.meta().uid()))
            .anyMatch(revision -> revision.template().placedLike(stage.child().template()));
    return stays && task.failures() == 0 && !snapshot.topology().notReady(next.node())
        ? next.node()
        : "";
  }

  private String attempt() {
    return stage.attempt(task, "");
  }

  private StageTracking.Task judged() {
    Optional<String> refusal =
        HelperStart.refusals(stage.input(), attempt(), false).values().stream().findFirst();
    if (refusal.isPresent()) {
      Verdict.Result result =
          stage.change().goesBack() ? Verdict.Result.CannotRun : Verdict.Result.Failed;
      return task.withIfNews(last(result.saying("is refused: " + refusal.get()), ""));
    }
    return stage.helpers(attempt()).stream()
        .filter(helper -> !helper.meta().deleting() || stage.neverEnds(helper))
        .findFirst()
        .map(this::judged)
        .orElse(task);
  }

  private StageTracking.Task judged(Helper helper) {
    // An autoscaler needs minutes to add a node, and does so only for a pod that keeps waiting.
    boolean hasNode = !helper.pod().node().isEmpty();
    boolean old = hasNode && !stage.now().isBefore(helper.meta().created().plus(FAILING_POD_LIVES));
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
                || !stage.now().isBefore(helper.meta().created().plus(FAILING_POD_LIVES)));
    if (stage.change().goesBack() && (byNode.isPresent() || findsNoNode)) {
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
    return StageTracking.Last.of(verdict, about, "", stage.now());
  }
}
