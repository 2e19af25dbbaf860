package dev.refloat.plan.disruption.candidate;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.rollout.SetRollout;
import java.util.List;

/** The template has changed. */
final class OldRevision implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout.onOldRevision();
  }

  @Override
  public String purpose() {
    return "get the new template";
  }

  @Override
  public Reason reason() {
    return Reason.RollingOut;
  }

  @Override
  public boolean takenByController() {
    return true;
  }
}
