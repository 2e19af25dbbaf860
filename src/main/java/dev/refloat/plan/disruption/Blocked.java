package dev.refloat.plan.disruption;

import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.disruption.rule.Block;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a workload stands while a rule objects. */
final class Blocked {
  private Blocked() {}

  static Decision decision(Block block, SetRollout rollout, Supplier<Decision> progress) {
    Candidate candidate = block.candidate();
    boolean allAvailable =
        rollout.ordinals().down().isEmpty() && rollout.ordinals().surplus().isEmpty();
    return block
        .objection()
        .reason()
        .or(() -> Optional.of(candidate.cause().reason()).filter(any -> allAvailable))
        .map(reason -> Decision.await(reason.saying(candidate.subject(rollout))))
        .orElseGet(progress)
        .blockedBy(Optional.of(block.blocker()));
  }
}
