package dev.refloat.feature.scaling;

import dev.refloat.api.Reason;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.List;

/** The resource asks for fewer pods, and this one is the highest. */
public final class SurplusMember implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return rollout
        .stage(Scaling.class)
        .filter(
            scaling ->
                scaling.members().shrinks()
                    && retentionPolicyIsApplied(rollout)
                    && (scaling.isLeaving() || !waitsForRollbackOrPromotion(rollout)))
        .map(
            scaling -> {
              int index = scaling.members().count() - 1;
              return rollout
                  .ordinals()
                  .at(index)
                  .filter(Pod::stays)
                  .orElseGet(() -> Pod.standIn(rollout.ordinals().name(index), ""));
            })
        .stream()
        .toList();
  }

  /**
   * While an edit of the retention policy is held, a scale-down could take PVCs that the edit
   * keeps.
   */
  private static boolean retentionPolicyIsApplied(SetRollout rollout) {
    return rollout
        .desired()
        .asked()
        .scaleDownTerms()
        .equals(rollout.set().lastApplied().scaleDownTerms());
  }

  /**
   * A rollback is more urgent. And a promotion that was given for a release must not lift the rules
   * for a later scale-down.
   */
  private static boolean waitsForRollbackOrPromotion(SetRollout rollout) {
    return (rollout.rollsBack()
            && !rollout.onOldRevision().isEmpty()
            && rollout.promotion().isEmpty())
        || rollout
            .promotion()
            .filter(promotion -> promotion.replicas() != rollout.workload().replicas().orElse(-1))
            .isPresent();
  }

  @Override
  public boolean isUnderWay(SetRollout rollout) {
    return rollout.stage(Scaling.class).filter(Scaling::isLeaving).isPresent();
  }

  @Override
  public String purpose() {
    return "scale down";
  }

  @Override
  public Reason reason() {
    return Reason.Scaling;
  }

  @Override
  public boolean comesBack() {
    return false;
  }

  @Override
  public boolean scalesDown() {
    return true;
  }
}
