package dev.refloat.core.stage;

import dev.refloat.api.Notice;
import dev.refloat.api.RolloutSpec;
import dev.refloat.core.Feature;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A feature that a change must get through, as a trial pod, checks, steps and a leader are. */
public interface Stage extends Feature {
  /**
   * Advances what status remembers of this stage by the answers of this pass. Empty if the resource
   * does not ask for it.
   *
   * @param earlier the stages before it in the list of features
   * @param news where to put the Events of what has happened
   */
  Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news);

  /** Lets a stage start the stages anew for a change that no pod has to go for. */
  default StagedRollout reopen(StagedRollout rollout) {
    return rollout;
  }

  /** Whether these fields make a StatefulSet's scaling pass the gate. */
  default boolean gatesScaling(RolloutSpec spec) {
    return false;
  }

  /** The pods that it runs on the new template, beside the workload's own. */
  default List<Pod> extraPods(StagedRollout rollout) {
    return List.of();
  }

  /** The pod that must be replaced before any other Ready pod may go. */
  default Optional<Pod> podThatMustGoFirst(StagedRollout rollout) {
    return Optional.empty();
  }

  /** Checks with that interval must repeat each answer from before this time. */
  default Optional<Instant> repeatChecksBefore(StagedRollout rollout, Duration interval) {
    return Optional.empty();
  }
}
