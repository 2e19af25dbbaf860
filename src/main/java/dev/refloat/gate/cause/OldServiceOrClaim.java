package dev.refloat.gate.cause;

import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;

/** The Service has changed or a claim template was removed, which no revision shows. */
public final class OldServiceOrClaim implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.inReach().filter(rollout.outdated()::isOutdated).toList();
  }

  @Override
  public String purpose() {
    return "get its new PVCs or Service";
  }
}
