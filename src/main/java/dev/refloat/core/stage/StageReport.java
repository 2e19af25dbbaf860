package dev.refloat.core.stage;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StageTracking;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of {@code status.rollout} that the stages fill in. */
public final class StageReport {
  public RolloutStatus.@Nullable Result trial;
  public @Nullable Integer step;
  public List<RolloutStatus.StepStatus> steps = List.of();
  public @Nullable String approval;
  public List<RolloutStatus.Result> checks = List.of();
  public @Nullable String leader;

  private final StageTracking state;

  StageReport(StageTracking state) {
    this.state = state;
  }

  public boolean unproven() {
    return state.staged();
  }

  /** The task as status is about to remember it. */
  public StageTracking.Task remembered(StageTracking.Task task) {
    return state.task(task.name(), task.digest());
  }

  public RolloutStatus.Result result(String name, StageTracking.Task task, int failures) {
    Optional<StageTracking.Last> last = remembered(task).answer();
    String log = remembered(task).log();
    return new RolloutStatus.Result(
        name,
        last.map(StageTracking.Last::result).orElse("Pending"),
        last.map(StageTracking.Last::pod).filter(pod -> !pod.isEmpty()).orElse(null),
        last.map(StageTracking.Last::words).filter(words -> !words.isEmpty()).orElse(null),
        failures,
        log.isEmpty() ? null : log);
  }
}
