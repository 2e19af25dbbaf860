package dev.refloat.gate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pods that must go. */
public final class Candidates {
  private Candidates() {}

  /** In the order in which they go. */
  public static List<Candidate> of(SetRollout rollout) {
    Map<String, Candidate> byPod = new HashMap<>();
    for (Cause cause : rollout.context().features().all(Cause.class)) {
      cause
          .pods(rollout)
          .forEach(
              pod -> byPod.computeIfAbsent(pod.name(), name -> Candidate.of(pod, cause, rollout)));
    }
    return byPod.values().stream().sorted(Order.of(rollout, byPod.values())).toList();
  }
}
