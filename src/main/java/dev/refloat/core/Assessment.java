package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import java.util.Optional;

/**
 * Why a workload waits, or that it is finished. This is a finding and not yet an outcome: a missed
 * deadline may outweigh it, and a feature may use the wait for other work.
 *
 * @param pace how soon to look again; empty at rest
 * @param keepsTurn whether the pod that waits is still the next to go; see {@code Rule.keepsTurn}
 */
public record Assessment(StatusMessage status, Optional<Pace> pace, boolean keepsTurn) {

  public static Assessment waiting(StatusMessage status) {
    return new Assessment(status, Optional.of(Pace.USUAL), false);
  }

  public static Assessment atRest(StatusMessage status) {
    return new Assessment(status, Optional.empty(), false);
  }

  public Assessment at(Pace other) {
    return new Assessment(status, Optional.of(other), keepsTurn);
  }

  public Assessment saying(StatusMessage other) {
    return new Assessment(other, pace, keepsTurn);
  }

  public Assessment keepingTurn(boolean keeps) {
    return new Assessment(status, pace, keeps);
  }

  public Outcome outcome() {
    return pace.isPresent() ? new Wait(this) : new Done(this);
  }
}
