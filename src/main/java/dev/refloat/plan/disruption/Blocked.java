package dev.refloat.plan.disruption;

import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.disruption.rule.Block;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.plan.rollout.stage.Wait;
import dev.refloat.plan.step.Decision;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a workload stands while a rule objects. */
final class Blocked {
  private Blocked() {}

  /** With no pod left to go, a check or a step may still keep it from being Ready. */
  static Decision beforeReady(PlanInput input, Optional<Stages> stages, Decision progress) {
    return stages
        .flatMap(Stages::beforeReady)
        .filter(
            hold ->
                progress.standing().state() == State.Ready || hold.getValue().reason().isPresent())
        .map(hold -> ofRollout(input, hold))
        .orElse(progress);
  }

  /** For a wait of the whole rollout, under the name of its rule. */
  static Decision ofRollout(PlanInput input, Map.Entry<String, Wait> hold) {
    Wait wait = hold.getValue();
    return Decision.await(
            wait.reason().orElse(Reason.RollingOut).saying(input.title() + " is rolling out."))
        .blockedBy(
            Optional.of(new RolloutStatus.Blocker(hold.getKey(), null, Text.line(wait.words()))));
  }

  static Decision decision(Block block, SetRollout rollout, Supplier<Decision> progress) {
    Candidate candidate = block.candidate();
    boolean allAvailable =
        rollout.ordinals().down().isEmpty() && rollout.ordinals().surplus().isEmpty();
    return block
        .objection()
        .reason()
        .or(() -> Optional.of(candidate.cause().reason()).filter(any -> allAvailable))
        .map(
            reason ->
                Decision.await(
                    reason.saying(candidate.subject(rollout)),
                    reason == Reason.RollingOut ? Freshness.BY_NAME : Freshness.FRESH))
        .orElseGet(progress)
        .blockedBy(Optional.of(block.blocker()));
  }
}
