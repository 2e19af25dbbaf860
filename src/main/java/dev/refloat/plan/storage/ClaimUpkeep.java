package dev.refloat.plan.storage;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Labels and grows claims in passes that have nothing else to do. */
public final class ClaimUpkeep {
  private static final Duration WHILE_CLAIMS_MOVE = Duration.ofSeconds(5);

  private ClaimUpkeep() {}

  /** What becomes of a decision that takes no step. Its standing stays. */
  public static Decision during(PlanInput input, Child child, Decision decision) {
    Decision waiting =
        decision.recheck().isEmpty() && anyMoving(input.snapshot(), child)
            ? decision.recheckAfter(WHILE_CLAIMS_MOVE)
            : decision;
    // At rest the next pass follows only if this one left work, so that a policy which rewrites
    // these claims makes no loop.
    List<Decision> work =
        Stream.of(
                ClaimLabels.label(input, child, waiting.standing()),
                ClaimGrowth.patch(
                    input, ClaimGrowth.outstanding(input.snapshot(), child), waiting.standing()))
            .flatMap(Optional::stream)
            .filter(claims -> input.refusal(claims.step()).isEmpty())
            .toList();
    Optional<Duration> recheck =
        work.size() > 1 ? Optional.of(WHILE_CLAIMS_MOVE) : waiting.recheck();
    return work.stream()
        .findFirst()
        .map(
            claims ->
                new Decision(
                    claims.step(), claims.standing(), claims.events(), recheck, waiting.blocker()))
        .orElse(waiting);
  }

  /** Whether a claim is on its way somewhere, which no watch would tell. */
  private static boolean anyMoving(Snapshot snapshot, Child set) {
    return snapshot.claimsOf(set).stream()
        .anyMatch(
            claim ->
                claim.live().growing()
                    || (!claim.live().bound()
                        && ClaimGrowth.notedOn(set).contains(claim.templateName())));
  }
}
