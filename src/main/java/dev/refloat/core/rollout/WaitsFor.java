package dev.refloat.core.rollout;

import static dev.refloat.core.rollout.Occasion.DRAIN;
import static dev.refloat.core.rollout.Occasion.MOVE;
import static dev.refloat.core.rollout.Occasion.RELEASE;
import static dev.refloat.core.rollout.Occasion.ROLLBACK;
import static dev.refloat.core.rollout.Occasion.SCALE_DOWN;

import java.util.Set;

/**
 * What a Ready pod waits for on each occasion. docs/gate.md has the same table, and a test compares
 * the two.
 */
public enum WaitsFor {
  SAFE_CLAIMS(RELEASE, ROLLBACK, MOVE, DRAIN),
  NODE_TO_RETURN_TO(RELEASE, ROLLBACK, MOVE),
  MAX_UNAVAILABLE(RELEASE, ROLLBACK, MOVE, SCALE_DOWN, DRAIN),
  DISRUPTION_BUDGET(RELEASE, ROLLBACK, MOVE),
  END_OF_PAUSE(RELEASE, ROLLBACK, MOVE, SCALE_DOWN),
  TRIAL_POD(RELEASE, ROLLBACK),
  STEPS(RELEASE, MOVE),
  CHECKS_OF_POD_BEFORE(RELEASE, ROLLBACK, MOVE, SCALE_DOWN, DRAIN),
  BEFORE_CHECKS(RELEASE, MOVE, SCALE_DOWN),
  HANDOVER(RELEASE, ROLLBACK, MOVE, SCALE_DOWN, DRAIN),
  SNAPSHOT(RELEASE);

  @SuppressWarnings("ImmutableEnumChecker") // The set is unmodifiable.
  private final Set<Occasion> occasions;

  WaitsFor(Occasion... occasions) {
    this.occasions = Set.of(occasions);
  }

  public boolean appliesTo(Occasion occasion) {
    return occasions.contains(occasion);
  }

  /** Whether a drain waits for it even past its deadline, since data or a quorum is at stake. */
  public boolean outlastsDeadlineOfDrain() {
    return this == SAFE_CLAIMS || this == MAX_UNAVAILABLE;
  }
}
