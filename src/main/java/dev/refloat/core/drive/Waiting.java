package dev.refloat.core.drive;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Ask;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.StageWork;
import dev.refloat.core.status.Progress;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import java.util.Map;
import java.util.Optional;

/**
 * A rollout in which no pod can go now, or none is left to go.
 *
 * @param toPrepare by the class of a preparation, the pod that waits for nothing else
 */
public record Waiting(
    Rollout rollout,
    Assessment assessment,
    Optional<StageWork> stageWork,
    Map<Class<?>, Pod> toPrepare) {
  public RolloutContext context() {
    return rollout.context();
  }

  public Child child() {
    return rollout.child();
  }

  public StatusMessage status() {
    return assessment.status();
  }

  /**
   * Gives the wait a graver cause, such as a missed deadline. Status still names the rule that
   * objected.
   */
  public Assessment stalledBy(StatusMessage cause) {
    return Assessment.waiting(cause.blockedAs(status())).keepingTurn(assessment.keepsTurn());
  }

  Outcome afterAllFeatures() {
    Waiting waiting = this;
    for (WhileWaiting feature : context().features().all(WhileWaiting.class)) {
      Optional<Outcome> work = feature.work(waiting);
      if (work.isPresent()) {
        return work.get();
      }
      waiting =
          new Waiting(
              rollout, feature.explain(waiting).orElse(waiting.assessment), stageWork, toPrepare);
    }
    return waiting.assessment.outcome();
  }

  /** What status would say if no recreate were waiting, provided that this is Stalled. */
  Optional<StatusMessage> overdue() {
    StatusMessage ofPods = Progress.of(context(), child()).status().blockedAs(status());
    Waiting plain = new Waiting(rollout, Assessment.waiting(ofPods), stageWork, toPrepare);
    return context()
        .features()
        .first(StallsAtDeadline.class, deadline -> deadline.explain(plain))
        .map(Assessment::status)
        .or(() -> Optional.of(ofPods))
        .filter(StatusMessage::stalls);
  }

  Optional<Outcome> stageQuestion() {
    return stageWork.flatMap(StageWork::question).map(Ask::new);
  }

  Optional<Outcome> stageOutcome() {
    return stageQuestion()
        .or(() -> stageWork.filter(StageWork::persistFirst).map(any -> rollout.persist(status())))
        .or(() -> stageWork.flatMap(StageWork::write).map(write -> rollout.act(write, status())));
  }
}
