package dev.refloat.plan.disruption;

import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.disruption.candidate.Candidates;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.rollout.stage.StageWork;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.migration.SwapStart;
import dev.refloat.render.Closure;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Every pod that goes for a change passes here, whoever would take it.
 *
 * <ol>
 *   <li>{@link Candidates} says which pods must go, and in which order.
 *   <li>If the controller could take one against a rule, the set is closed ({@link NativeRollout},
 *       {@link Closures}).
 *   <li>Of the pods that are then Refloat's to take, the first to which no rule objects goes
 *       ({@link Turn}, {@link TakeDown}).
 *   <li>Else the rule that objects is reported, and the stages get their turn ({@link StageWork}).
 * </ol>
 *
 * @param progress where the child stands if the gate has nothing to do
 */
public record Gate(
    PlanInput input,
    DesiredState desired,
    Child child,
    RecreateSet recreate,
    Supplier<Decision> progress) {
  public Decision next() {
    return next(candidate -> true, false);
  }

  /** If the rollout is stopped, the set is closed as for a rule that holds. */
  Decision next(Predicate<Candidate> allowed, boolean stopped) {
    if (!child.observed()) {
      return progress.get();
    }
    if (child.kind() == Kind.DEPLOYMENT) {
      return DeploymentPause.next(input, desired, child, progress);
    }
    SetRollout rollout = SetRollout.of(input, desired, child);
    Decision decision = next(rollout, allowed, stopped);
    // To close cannot wait.
    return rollout
        .stages()
        .filter(any -> child.closed())
        .map(stages -> new StageWork(stages).savedBefore(decision))
        .orElse(decision);
  }

  private Decision next(SetRollout rollout, Predicate<Candidate> allowed, boolean stopped) {
    List<Candidate> candidates = Candidates.of(rollout);
    Optional<String> toClose = NativeRollout.reasonToClose(rollout, candidates);
    Turn turn = Turn.of(ours(candidates, rollout).filter(allowed).toList(), rollout);
    StrategyWrite strategy = new StrategyWrite(input, desired, child);
    if (toClose.isPresent() && !child.closed() && !desired.suspended()) {
      return strategy.close(Closures.waiting(rollout, true), toClose.get()).orElseThrow();
    }
    Optional<Step.Trial> question =
        turn instanceof Turn.Ask ask ? Optional.of(ask.trial()) : NativeRollout.question(rollout);
    if (question.isPresent()) {
      return Decision.ask(question.get());
    }
    return (toClose.isPresent()
            ? strategy.close(closure(turn, rollout, stopped), toClose.get())
            : strategy.open())
        .or(
            () ->
                turn instanceof Turn.Go go && !go.candidate().ready()
                    ? Optional.empty()
                    : FinishedNotes.drop(rollout, candidates))
        .orElseGet(
            () ->
                turn instanceof Turn.Go go
                    ? TakeDown.of(go.candidate(), rollout, recreate)
                    : await((Turn.Wait) turn, rollout, candidates));
  }

  /** Whether a lasting rule keeps Ready pods on an old template. */
  public static boolean isHeldHalfWay(SetRollout rollout) {
    return !rollout.desired().goesBack(rollout.set())
        && rollout.onOldRevision().stream().anyMatch(Pod::ready)
        && Turn.of(Candidates.of(rollout), rollout) instanceof Turn.Wait wait
        && wait.held()
        && Closures.waiting(rollout, true).equals(Closure.ON_DELETE);
  }

  /** A Ready pod waits for the end of a recreate. */
  private Stream<Candidate> ours(List<Candidate> candidates, SetRollout rollout) {
    return candidates.stream()
        .filter(candidate -> !candidate.ready() || input.snapshot().record().isEmpty())
        .filter(candidate -> child.closed() || NativeRollout.leaves(candidate, rollout));
  }

  private static Closure closure(Turn turn, SetRollout rollout, boolean stopped) {
    return turn instanceof Turn.Go go
        ? Closures.taking(go.candidate(), rollout)
        : Closures.waiting(rollout, stopped || ((Turn.Wait) turn).held());
  }

  private Decision await(Turn.Wait wait, SetRollout rollout, List<Candidate> candidates) {
    Decision waiting =
        LackingClaims.outOfReach(rollout)
            .filter(any -> input.snapshot().record().isEmpty())
            .or(() -> wait.block().map(block -> Blocked.decision(block, rollout, progress)))
            .orElseGet(() -> Blocked.beforeReady(input, rollout.stages(), progress.get()));
    Optional<Pod> next =
        candidates.stream()
            .filter(candidate -> candidate.cause().comesBack())
            .findFirst()
            .map(Candidate::pod);
    Decision staged =
        rollout
            .stages()
            .map(stages -> new StageWork(stages).during(waiting, next, wait.inquiry()))
            .orElse(waiting);
    if (!staged.waits()
        || desired.suspended()
        || !desired.appliedTo(child)
        || input.snapshot().record().isPresent()) {
      return staged;
    }
    SwapStart start = new SwapStart(input, desired, child);
    return wait.toCopy()
        .flatMap(pod -> start.of(pod.name()))
        .map(copy -> copy.blockedBy(staged.blocker()))
        .or(
            () ->
                staged.standing().state() == State.Ready
                        && rollout.policy().rolls()
                        && !rollout.policy().paused()
                    ? start.ofLeftClaims()
                    : Optional.empty())
        .orElse(staged);
  }
}
