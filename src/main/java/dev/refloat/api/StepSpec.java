package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;

/** One of {@code spec.rollout.steps}: so many pods run the new template, and then it waits. */
public record StepSpec(
    @JsonPropertyDescription("A number of pods, or a percentage, which rounds up.")
        @Required
        @SchemaFrom(type = IntOrString.class)
        @Min(0)
        @Pattern("^(100|[1-9]?[0-9])%$")
        String replicas,
    @JsonPropertyDescription("Whether to wait for kubectl refloat promote.") boolean approval,
    @JsonPropertyDescription("How long to wait with all checks passing.") @Min(0)
        int pauseSeconds) {

  boolean hasAmount() {
    return replicas.matches("[0-9]{1,9}%?");
  }

  /** How many of that total it stands for. A step whose amount cannot be read allows no pod. */
  public int pods(int total) {
    long amount = hasAmount() ? Long.parseLong(replicas.replace("%", "")) : 0;
    return (int) Math.min(replicas.endsWith("%") ? (amount * total + 99) / 100 : amount, total);
  }

  public Duration pause() {
    return Duration.ofSeconds(pauseSeconds);
  }

  public boolean waits() {
    return approval || pauseSeconds > 0;
  }

  /** Also stored in status, to notice an edit of a step that was passed. */
  public String summary() {
    return replicas
        + (pauseSeconds > 0 ? ", pause " + pauseSeconds + " s" : "")
        + (approval ? ", approval" : "");
  }
}
