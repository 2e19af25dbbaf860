package dev.refloat.gate;

import dev.refloat.core.Action;
import dev.refloat.core.Feature;
import dev.refloat.workload.Claim;
import java.util.List;
import java.util.Optional;

/**
 * Work that needs a pod's volumes while the pod is down, such as a final copy. The feature does it
 * in a {@link Phase} of its own.
 */
public interface WhileStopped extends Feature {
  /**
   * The write that keeps the pod from returning before that work is done. The gate makes it first,
   * and then takes the pod.
   */
  Optional<Action.Write> keepStopped(Candidate candidate, SetRollout rollout);

  /** Why the controller may take no pod of this set at all, to follow "because". */
  default Optional<String> reasonToClose(SetRollout rollout) {
    return Optional.empty();
  }

  /** For {@code kubectl refloat plan}. */
  default List<Claim> claimsToSnapshot(Candidate candidate, SetRollout rollout) {
    return List.of();
  }
}
