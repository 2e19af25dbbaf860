package dev.refloat.plan.disruption;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.disruption.candidate.Candidates;
import dev.refloat.plan.disruption.rule.Block;
import dev.refloat.plan.disruption.rule.Objection;
import dev.refloat.plan.disruption.rule.Rules;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The gate for a set that is not Refloat's to close: only its stuck pods are taken. */
public final class StuckPods {
  private StuckPods() {}

  /** Empty if no pod is stuck. */
  public static Optional<Decision> free(
      PlanInput input, DesiredState desired, Child set, Supplier<Decision> progress) {
    return rollout(input, desired, set)
        .flatMap(
            rollout -> {
              Turn turn = Turn.of(stuck(rollout).toList(), rollout);
              if (turn instanceof Turn.Go go) {
                return Optional.of(
                    TakeDown.of(
                        go.candidate(),
                        rollout,
                        (in, wanted, live, pod) -> TakeDown.deleteStuck(in, pod, "")));
              }
              return turn instanceof Turn.Ask ask
                  ? Optional.of(Decision.ask(ask.trial()))
                  : ((Turn.Wait) turn)
                      .block()
                      .map(block -> Blocked.decision(block, rollout, progress));
            });
  }

  /** The lowest stuck pod and the cure, for one who only looks. */
  public static Optional<Standing> describe(PlanInput input, DesiredState desired, Child set) {
    return rollout(input, desired, set)
        .flatMap(
            rollout ->
                stuck(rollout)
                    .min(Comparator.comparingLong(Candidate::index))
                    .map(candidate -> cure(candidate, rollout)));
  }

  /** Whether the pod can go without loss in the gap of a recreate, given the set that is coming. */
  public static boolean safeToDelete(PlanInput input, Child coming, List<Pod> pods, Pod pod) {
    DesiredState desired =
        DesiredState.of(
            input.snapshot().workload().orElseGet(() -> coming.standIn(WorkloadStatus.NONE)),
            input.snapshot());
    SetRollout ahead = SetRollout.ahead(input, desired, coming, pods, other -> !other.equals(pod));
    return Candidates.of(ahead).stream()
        .anyMatch(
            candidate -> candidate.pod().equals(pod) && Rules.loss(candidate, ahead).isEmpty());
  }

  private static Optional<SetRollout> rollout(PlanInput input, DesiredState desired, Child set) {
    return set.kind() == Kind.STATEFUL_SET && set.observed()
        ? Optional.of(SetRollout.of(input, desired, set))
        : Optional.empty();
  }

  private static Stream<Candidate> stuck(SetRollout rollout) {
    return Candidates.of(rollout).stream().filter(Candidate::stuck);
  }

  private static Standing cure(Candidate candidate, SetRollout rollout) {
    Meta set = rollout.set().meta();
    String byHand =
        "Free it with kubectl -n %1$s delete pod %2$s, or have Refloat do so from now on: kubectl -n %1$s label sts %3$s %4$s=true"
            .formatted(set.namespace(), candidate.pod().name(), set.name(), Keys.RECOVER);
    Optional<Objection> loss = Rules.loss(candidate, rollout).map(Block::objection);
    return loss.flatMap(Objection::reason)
        .orElse(Reason.PodStuck)
        .saying(candidate.subject(rollout) + " " + loss.map(Objection::words).orElse(byHand));
  }
}
