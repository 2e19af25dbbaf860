package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Standing;
import dev.refloat.api.State;
import dev.refloat.observe.snapshot.Helper;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.HelperPod;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What Refloat does for the stages while no pod goes: asking, and making and sweeping helper pods.
 */
public record StageWork(Stages stages) {
  /** An approval is an edit of the resource, and so brings a pass by itself. */
  private static final Duration WHILE_AWAITING_APPROVAL = Duration.ofSeconds(30);

  /** Helper pods are not watched. */
  private static final Duration WHILE_HELPERS_RUN = Duration.ofMillis(300);

  /**
   * Puts off a write until status knows that the change has begun, which steps are behind it, and
   * what a new check said.
   */
  public Decision savedBefore(Decision decision) {
    StageTracking now = stages.state();
    boolean saved =
        stored()
            .filter(
                last ->
                    last.id().equals(now.id())
                        && last.staged() == now.staged()
                        && last.steps().passed().equals(now.steps().passed())
                        && stages.checks.fresh().stream()
                            .map(NewCheck::task)
                            .allMatch(
                                task -> task.answer().isEmpty() || last.tasks().contains(task)))
            .isPresent();
    return saved || decision.waits() || decision.step() instanceof Step.Trial
        ? decision
        : report(Decision.await(rollingOut("is rolling out")));
  }

  /**
   * The decision to wait, or the same report with the next step of the stages.
   *
   * @param next the pod that is to go next
   * @param inquiry what a rule wants to find out about that pod
   */
  public Decision during(Decision waiting, Optional<Pod> next, Optional<Step> inquiry) {
    Stage stage = stages.stage;
    if (!waiting.waits() || stage.desired().suspended()) {
      return waiting;
    }
    Optional<Step> sweep = sweep().filter(step -> stage.input().refusal(step).isEmpty());
    // Before the sweep, while the answer that led to it is fresh.
    Optional<Step> work =
        next.flatMap(stages.trial::ask)
            .or(stages.checks::ask)
            .or(this::canary)
            .or(() -> inquiry)
            .filter(any -> !stage.change().halted() && stages.failure().isEmpty())
            .filter(step -> sweep.isEmpty() || stage.input().refusal(step).isEmpty());
    if (work.isPresent()) {
      return work.get() instanceof Step.CreateHelper create && !knowsRoundOf(create.pod())
          ? report(waiting)
          : waiting.taking(work.get());
    }
    if (sweep.isEmpty()) {
      return paced(waiting);
    }
    Decision notReady =
        waiting.standing().state() == State.Ready
            ? waiting.saying(rollingOut("has yet to remove its helper pods"))
            : waiting;
    return stored().equals(Optional.of(stages.state()))
        ? notReady.taking(sweep.get())
        : report(notReady);
  }

  /** Else a restart would take the pod for a leftover, and cut its command short. */
  private boolean knowsRoundOf(HelperPod helper) {
    return stored()
        .filter(
            last ->
                stages.state().tasks().stream()
                    .filter(task -> task.name().startsWith(helper.task()))
                    .allMatch(
                        task ->
                            last.task(task.name(), task.digest()).round() == task.round()
                                && last.task(task.name(), task.digest()).usable() == task.usable()))
        .isPresent();
  }

  private Optional<Step> canary() {
    return stages
        .steps
        .current()
        .filter(
            any -> stages.stage.isDeployment() && !stages.trial.open() && stages.checks.usable())
        .flatMap(step -> stages.canary.scaleTo(stages.steps.pods(step)));
  }

  private Decision paced(Decision waiting) {
    Stage stage = stages.stage;
    if (!waiting.stalls() && working().findAny().isPresent()) {
      return waiting.recheckAfter(WHILE_HELPERS_RUN);
    }
    boolean calm =
        waiting.standing().reason() == Reason.AwaitingApproval
            && stage.available(stage.pods()).size() >= stage.child().replicas();
    return calm ? waiting.recheckAfter(WHILE_AWAITING_APPROVAL) : waiting;
  }

  private Stream<String> working() {
    return Stream.of(
            stages.trial.helpers(),
            stages.checks.all().stream().flatMap(CheckRun::helpers),
            stages.checks.fresh().stream().flatMap(NewCheck::helpers),
            stages.leader.stream().flatMap(Leader::helpers),
            stages.handover.stream().flatMap(Handover::helpers))
        .flatMap(names -> names);
  }

  private Optional<Step> sweep() {
    Stage stage = stages.stage;
    StageTracking state = stages.state();
    Set<String> wanted = new HashSet<>(state.kept());
    working().forEach(wanted::add);
    state.tasks().forEach(task -> wanted.add(task.log()));
    // The pods of a release that has failed must get no more traffic.
    stages
        .canary
        .set()
        .filter(any -> stage.staged() && !state.opened() && stages.failure().isEmpty())
        .ifPresent(set -> wanted.add(set.meta().name()));
    Predicate<Meta> done =
        meta ->
            !meta.deleting()
                && !wanted.contains(meta.name())
                && (meta.controller().isEmpty()
                    || meta.controlledBy(stage.desired().workload().meta().uid()));
    List<Meta> pods = stage.helperObjects().pods().stream().map(Helper::meta).filter(done).toList();
    List<Meta> sets =
        stage.helperObjects().canarySets().stream().map(Revision::meta).filter(done).toList();
    return Optional.<Step>of(new Step.DeleteHelpers(pods, sets))
        .filter(any -> !pods.isEmpty() || !sets.isEmpty());
  }

  private Optional<StageTracking> stored() {
    return Optional.ofNullable(stages.stage.desired().workload().status().tracking().stages());
  }

  private static Decision report(Decision waiting) {
    return waiting.recheckAfter(Decision.AT_ONCE);
  }

  private Standing rollingOut(String what) {
    return Reason.RollingOut.saying(stages.stage.input().title() + " " + what + ".");
  }
}
