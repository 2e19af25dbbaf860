package dev.refloat.plan.input;

import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Step;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * All that a decision may rest on.
 *
 * @param answers what the server said in this pass to dry runs, and to writes that it refused
 */
public record PlanInput(Snapshot snapshot, Map<Step, Answer> answers, Instant now) {

  public static PlanInput of(Snapshot snapshot, Instant now) {
    return new PlanInput(snapshot, Map.of(), now);
  }

  public PlanInput with(Step step, Answer answer) {
    Map<Step, Answer> all = new HashMap<>(answers);
    all.put(step, answer);
    return new PlanInput(snapshot, Map.copyOf(all), now);
  }

  public Optional<Answer.Refused> refusal(Step step) {
    return answers.get(step) instanceof Answer.Refused refused
        ? Optional.of(refused)
        : Optional.empty();
  }

  public String title() {
    return snapshot.title();
  }

  public Standing applying() {
    return Reason.Applying.saying(
        "Waiting for Kubernetes to take up the new spec of " + title() + ".");
  }
}
