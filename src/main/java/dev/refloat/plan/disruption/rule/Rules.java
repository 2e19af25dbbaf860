package dev.refloat.plan.disruption.rule;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules of the gate. The first that objects is the one in status. */
public final class Rules {
  /**
   * These keep a pod or a volume from being lost, and must hold at the very moment that it goes.
   */
  private static final List<Rule> AGAINST_LOSS =
      List.of(new ClaimSurvives(), new NodeIsReady(), new PodComesBack());

  private static final List<Rule> OTHERS =
      List.of(
          new NotPaused(),
          new NodeToReturnTo(),
          new NewPodsWork(),
          new TrialPassed(),
          new CopyIsReady(),
          new ChecksPass(),
          new StepOpen(),
          new WithinMaxUnavailable(),
          new BudgetAllows(),
          new OneZone(),
          new LeaderLast(),
          new UnreadyLongEnough(),
          new SuccessorHasAChance(),
          new SlowPodsOneAtATime(),
          new NotSuspended(),
          new RecoveryIsOn(),
          new RecoveryBacksOff());

  private Rules() {}

  public static List<String> names() {
    return Stream.concat(AGAINST_LOSS.stream(), OTHERS.stream()).map(Rule::name).toList();
  }

  /** Inquiries come last: they wait for the others. */
  public static List<Block> objections(Candidate candidate, SetRollout rollout) {
    return blocks(inForce(rollout), candidate, rollout)
        .sorted(Comparator.comparing(block -> block.objection().inquiry()))
        .toList();
  }

  public static Optional<Block> loss(Candidate candidate, SetRollout rollout) {
    return blocks(AGAINST_LOSS.stream(), candidate, rollout).findFirst();
  }

  public static Optional<Step.Trial> question(Candidate candidate, SetRollout rollout) {
    return inForce(rollout).flatMap(rule -> rule.question(candidate, rollout).stream()).findFirst();
  }

  /** The name of a rule against which the controller may take the pod. */
  public static Optional<String> closingGate(Candidate candidate, SetRollout rollout) {
    return inForce(rollout)
        .filter(rule -> rule.closesGate(candidate, rollout))
        .map(Rule::name)
        .findFirst();
  }

  private static Stream<Rule> inForce(SetRollout rollout) {
    return Stream.concat(
        AGAINST_LOSS.stream(),
        OTHERS.stream().filter(rule -> rollout.promotion().isEmpty() || !rule.liftedByPromotion()));
  }

  private static Stream<Block> blocks(Stream<Rule> rules, Candidate candidate, SetRollout rollout) {
    return rules.flatMap(
        rule ->
            rule
                .check(candidate, rollout)
                .map(objection -> new Block(candidate, rule.name(), objection))
                .stream());
  }
}
