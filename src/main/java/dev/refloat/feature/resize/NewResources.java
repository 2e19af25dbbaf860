package dev.refloat.feature.resize;

import dev.refloat.core.Action;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.cause.OldRevision;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/** Only the template's resources have changed, and the pod can get them while it runs. */
public final class NewResources extends OldRevision implements PodOrder {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return Resizes.lackingOnlyResources(rollout)
        .filter(pod -> Resizes.of(rollout).needsRestart(pod).isEmpty())
        .toList();
  }

  @Override
  public boolean keepsPod() {
    return true;
  }

  @Override
  public Optional<Action.DryRun> question(SetRollout rollout) {
    return Resizes.of(rollout)
        .tryNewPod()
        .filter(dryRun -> !rollout.context().answers().containsKey(dryRun));
  }

  /**
   * A node may yet make a resize that it has deferred. If another pod had gone meanwhile, a step
   * would have one too many.
   */
  @Override
  public boolean keepsOthersWaiting(Pod pod, SetRollout rollout) {
    return ResizeNote.on(pod)
        .filter(note -> note.to().equals(rollout.set().updateRevision()))
        .isPresent();
  }
}
