package dev.refloat.feature.recovery;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.status.TrackingUpdate;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A pod that is still there, or back as it was, is not deleted again and again. */
public final class RecoveryBacksOff implements Rule {
  private static final Duration FIRST = Duration.ofSeconds(30);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return TrackingUpdate.lastAttempt(rollout.workload(), rollout.set(), candidate.pod().name())
        .filter(any -> !candidate.ready() && !candidate.cause().isRequested())
        .flatMap(
            attempt -> {
              Duration doubled = FIRST.multipliedBy(1L << Math.min(attempt.count() - 1, 10));
              Instant next =
                  Instant.parse(attempt.at()).plus(Collections.min(List.of(doubled, LONGEST)));
              return Objection.lasting(
                      Reason.RecoveryBackOff,
                      "Freeing it did not help, after "
                          + attempt.count()
                          + " attempt(s); the next is at "
                          + next.truncatedTo(ChronoUnit.SECONDS)
                          + ". Look for a policy that changes or protects the pod.")
                  .when(rollout.context().now().isBefore(next));
            });
  }

  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return false;
  }

  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
