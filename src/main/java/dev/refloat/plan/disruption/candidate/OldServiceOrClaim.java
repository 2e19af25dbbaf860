package dev.refloat.plan.disruption.candidate;

import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.rollout.SetRollout;
import java.util.List;

/** The Service has changed or a claim template was removed, which no revision shows. */
final class OldServiceOrClaim implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.inReach().filter(rollout.outdated()::isOutdated).toList();
  }

  @Override
  public String purpose() {
    return "get its new claims or Service";
  }
}
