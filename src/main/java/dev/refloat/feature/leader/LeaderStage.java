package dev.refloat.feature.leader;

import dev.refloat.api.Notice;
import dev.refloat.api.Probe;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.RolloutSpec;
import dev.refloat.core.Previews;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Selector;
import java.util.List;
import java.util.Optional;

/** Finds the leader, and keeps it for the end of the rollout. */
public final class LeaderStage implements Stage, PodOrder, Previews {
  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    return rollout
        .spec()
        .leader()
        .map(
            spec -> {
              Optional<LeaderHandover> handover =
                  spec.handover()
                      .map(run -> LeaderHandover.advance(rollout, run, spec.digest(), news));
              Leader leader = Leader.advance(rollout, spec);
              return new LeaderProgress(
                  handover.filter(LeaderHandover::justEnded).isPresent()
                      ? leader.forgotten()
                      : leader,
                  handover,
                  handover.flatMap(found -> Successor.advance(leader, found)));
            });
  }

  @Override
  public boolean gatesScaling(RolloutSpec spec) {
    return spec.leader().isPresent();
  }

  /** Before the rollout has started, only a selector can tell who leads. */
  @Override
  public boolean goesLast(Pod pod, SetRollout rollout) {
    return rollout
        .stage(LeaderProgress.class)
        .map(progress -> progress.leader().leads(pod))
        .or(
            () ->
                rollout
                    .options()
                    .rollout()
                    .leader()
                    .map(
                        spec ->
                            spec.probe() instanceof Probe.Labels labels
                                && Selector.of(labels).matches(pod.meta().labels())))
        .orElse(false);
  }

  @Override
  public boolean undecided(SetRollout rollout) {
    return rollout
        .stage(LeaderProgress.class)
        .filter(progress -> !progress.leader().known())
        .isPresent();
  }

  @Override
  public List<String> guards(RefloatSpec options) {
    return options.rollout().leader().map(any -> "rollout.leader").stream().toList();
  }

  @Override
  public List<String> stages(RefloatSpec options) {
    return options
        .rollout()
        .leader()
        .map(
            spec ->
                "the leader last"
                    + (spec.probe() instanceof Probe.Labels ? "" : ", whichever pod that is then")
                    + (spec.handover().isPresent() ? ", after a handover" : ""))
        .stream()
        .toList();
  }
}
