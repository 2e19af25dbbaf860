package dev.refloat.plan.disruption.candidate;

import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.rollout.SetRollout;
import java.util.List;

/** A claim template was added. The controller fails at the lowest pod that lacks its claim. */
final class LacksClaim implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.inReach().filter(rollout.outdated()::lacksAddedClaim).toList();
  }

  @Override
  public String purpose() {
    return "get its new claims";
  }

  @Override
  public boolean lowestFirst() {
    return true;
  }
}
