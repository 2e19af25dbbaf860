package dev.refloat.feature.migration;

import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * A pod goes for new volumes only once its first copy is made, so that bad data or storage costs no
 * restart.
 */
public final class CopyIsReady implements Preparation {
  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    if (!candidate.cause().movesData() || !rollout.underWay()) {
      return Optional.empty();
    }
    Optional<String> obstacle = SwapStart.beforeHold(rollout.context(), candidate.pod());
    // No copy is made for a pod that may turn out not to be the next.
    boolean undecided =
        candidate.ready() && rollout.promotion().isEmpty() && rollout.orderUndecided();
    return obstacle
        .filter(any -> !undecided)
        .map(words -> Objection.passing(words).asking(Optional.empty()));
  }

  /** Else the pod would be held and let go for each eviction that is refused. */
  @Override
  public Optional<Action.DryRun> question(Candidate candidate, SetRollout rollout) {
    return Optional.<Action.DryRun>of(new Action.DryRun(new Action.Evict(candidate.pod().meta())))
        .filter(
            dryRun ->
                candidate.cause().movesData()
                    && candidate.ready()
                    && rollout.promotion().isEmpty()
                    && !rollout.context().answers().containsKey(dryRun));
  }

  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
