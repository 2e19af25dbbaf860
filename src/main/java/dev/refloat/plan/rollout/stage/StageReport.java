package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.render.HelperPod;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code status.rollout} says of the stages. */
public record StageReport(Stages stages) {
  private static final int MOST_LEADERS = 20;

  public RolloutStatus addTo(RolloutStatus gate) {
    Stage stage = stages.stage;
    StageTracking state = stages.state();
    StageTracking.Task trial = state.task(stages.trial.task().name(), stages.trial.task().digest());
    boolean stepping = stages.steps.current().isPresent();
    return new RolloutStatus(
        stage.isDeployment() ? stage.change().revision() : gate.revision(),
        gate.gate(),
        gate.paused(),
        gate.promoted() || (state.staged() && stage.promoted()),
        gate.blockedBy(),
        stages.trial.open() || trial.answer().isPresent()
            ? result(HelperPod.TRIAL, trial, 0)
            : null,
        stepping ? Integer.valueOf(stages.steps.number()) : null,
        state.staged() ? steps() : List.of(),
        stages.steps.approval().orElse(null),
        stages.checks.all().stream()
            .filter(run -> state.staged() || run.task().answer().isPresent())
            .map(
                run ->
                    result(
                        run.check().name(),
                        state.task(run.task().name(), run.task().digest()),
                        run.task().failures()))
            .toList(),
        leaders(),
        state.zone().isEmpty() ? null : state.zone());
  }

  private @Nullable String leaders() {
    List<String> names =
        stages.stage.pods().stream()
            .filter(stages::leads)
            .map(Pod::name)
            .sorted()
            .limit(MOST_LEADERS)
            .toList();
    return names.isEmpty() || !stages.stage.awaitsWord() ? null : String.join(", ", names);
  }

  private List<RolloutStatus.StepStatus> steps() {
    Steps steps = stages.steps;
    List<StepSpec> all = Steps.all(stages.stage);
    return IntStream.range(0, all.size())
        .mapToObj(
            index -> {
              boolean current = index + 1 == steps.number() && steps.current().isPresent();
              String state =
                  index + 1 < steps.number()
                      ? "Passed"
                      : current
                          ? steps
                              .reason()
                              .map(reason -> reason == Reason.StepPaused ? "Paused" : reason.name())
                              .orElse("Rolling")
                          : "Pending";
              return new RolloutStatus.StepStatus(
                  steps.pods(all.get(index)),
                  state,
                  steps
                      .pauseEnd()
                      .filter(any -> state.equals("Paused"))
                      .map(end -> end.truncatedTo(ChronoUnit.SECONDS).toString())
                      .orElse(null));
            })
        .toList();
  }

  private static RolloutStatus.Result result(String name, StageTracking.Task task, int failures) {
    Optional<StageTracking.Last> last = task.answer();
    return new RolloutStatus.Result(
        name,
        last.map(StageTracking.Last::result).orElse("Pending"),
        last.map(StageTracking.Last::pod).filter(pod -> !pod.isEmpty()).orElse(null),
        last.map(StageTracking.Last::words).filter(words -> !words.isEmpty()).orElse(null),
        failures,
        task.log().isEmpty() ? null : task.log());
  }
}
