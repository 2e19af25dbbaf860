package dev.refloat.feature.migration;

import dev.refloat.api.Reason;
import dev.refloat.core.Action;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.WhileStopped;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/**
 * A claim is to be replaced by a copy. A broken pod gets a new template first, which may be its
 * cure and needs no copy.
 */
public final class ClaimMoves implements Cause, WhileStopped {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout
        .inReach()
        .filter(
            pod -> rollout.ordinals().moves(pod) && (pod.ready() || rollout.onWantedRevision(pod)))
        .toList();
  }

  @Override
  public String purpose() {
    return "move to new volumes";
  }

  @Override
  public Reason reason() {
    return Reason.Migrating;
  }

  @Override
  public boolean movesData() {
    return true;
  }

  /** The finalizer keeps the pod's name taken, so that its controller waits for the final copy. */
  @Override
  public Optional<Action.Write> keepStopped(Candidate candidate, SetRollout rollout) {
    return Optional.of(MoveWrites.holdPod(candidate.pod().meta(), true))
        .filter(any -> candidate.cause().movesData() && !MoveWrites.isHeld(candidate.pod()));
  }
}
