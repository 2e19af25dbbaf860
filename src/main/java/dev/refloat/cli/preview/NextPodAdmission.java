package dev.refloat.cli.preview;

import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.workload.Child;
import java.util.Optional;

/** Whether the server would take the next pod of a live workload, asked as the planner asks it. */
public record NextPodAdmission(RolloutContext context) {

  public Optional<Action.DryRun> question() {
    return obstacle().flatMap(Obstacle::question);
  }

  /** The server's words; call once there is no question. */
  public Optional<String> refusal() {
    return obstacle()
        .flatMap(
            any ->
                context.answers().keySet().stream()
                    .flatMap(step -> context.refusal(step).stream())
                    .map(Answer.Refused::words)
                    .sorted()
                    .findFirst());
  }

  private Optional<Obstacle> obstacle() {
    Child child = context.snapshot().child().orElseThrow();
    return new Admission(context).ofPodOf(child, child);
  }
}
