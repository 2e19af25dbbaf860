package dev.refloat.gate.cause;

import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;

/** A claim template was added. The controller fails at the lowest pod that lacks its claim. */
public final class LacksClaim implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout
        .inReach()
        .filter(rollout.outdated()::lacksAddedClaim)
        .filter(rollout.outdated()::isOutdated)
        .toList();
  }

  @Override
  public String purpose() {
    return "get its new PVCs";
  }

  @Override
  public boolean lowestFirst() {
    return true;
  }
}
