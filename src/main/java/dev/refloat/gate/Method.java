package dev.refloat.gate;

import dev.refloat.core.Feature;
import dev.refloat.core.Outcome;
import dev.refloat.core.drive.Rollout;
import java.util.Optional;

/** How a pod goes once no rule objects. The first method in the list that fits the pod is used. */
public interface Method extends Feature {
  Optional<Outcome> take(Candidate candidate, SetRollout set, Rollout rollout);
}
