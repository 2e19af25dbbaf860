package dev.refloat.plan.disruption.candidate;

import dev.refloat.plan.rollout.SetRollout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pods that must go. */
public final class Candidates {
  /** A pod that has several causes goes once, for the first. */
  private static final List<Cause> CAUSES =
      List.of(
          new UnreadySurplus(),
          new LacksClaim(),
          new ClaimMoves(),
          new OldRevision(),
          new OldServiceOrClaim(),
          new PendingResize(),
          new FailsCheck());

  private Candidates() {}

  /** In the order in which they go. */
  public static List<Candidate> of(SetRollout rollout) {
    Map<String, Candidate> byPod = new HashMap<>();
    for (Cause cause : CAUSES) {
      cause
          .pods(rollout)
          .forEach(
              pod -> byPod.computeIfAbsent(pod.name(), name -> Candidate.of(pod, cause, rollout)));
    }
    return byPod.values().stream().sorted(Order.of(rollout, byPod.values())).toList();
  }
}
