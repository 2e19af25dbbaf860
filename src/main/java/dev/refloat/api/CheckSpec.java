package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.SpecField.Alternative;
import dev.refloat.api.SpecField.Supplied;
import dev.refloat.json.Json;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** One of {@code spec.rollout.checks}: a question about one pod. */
public record CheckSpec(
    @JsonPropertyDescription("Shown in status and Events.")
        @Required
        @Size(max = 63)
        @Pattern("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")
        String name,
    @JsonPropertyDescription(
            "After (the default): on each updated pod. Before: on each pod that is about to go.")
        @Default("After")
        When when,
    @JsonPropertyDescription(Probe.HttpGet.DESCRIPTION) @Alternative
        Optional<Probe.HttpGet> httpGet,
    @JsonPropertyDescription("A command in a pod of its own. Exit code 0 passes.") @Alternative
        Optional<Probe.Run> run,
    @JsonPropertyDescription(
            "An instant query to the server that the operator's --prometheus-url names.")
        @Alternative
        Optional<Probe.Prometheus> prometheus,
    @JsonPropertyDescription("Between two tries, and through a pause. 10 by default.")
        @Default("10")
        @Min(1)
        int intervalSeconds,
    @JsonPropertyDescription(
            "So many failures fail the rollout at once. Unset, only the deadline does.")
        @Min(1)
        OptionalInt failureLimit,
    @Supplied JsonNode source) {

  /** Spelt as in the resource. */
  public enum When {
    After,
    Before
  }

  /** Whether it is for the pod that is about to go, and not for its successor. */
  public boolean before() {
    return when == When.Before;
  }

  public Probe probe() {
    return Stream.of(httpGet, run, prometheus)
        .<Probe>flatMap(Optional::stream)
        .findFirst()
        .orElseThrow();
  }

  public Duration interval() {
    return Duration.ofSeconds(intervalSeconds);
  }

  /** It changes with the question, and not with its limit or interval. Status stores it. */
  public String digest() {
    return Json.digest(Json.copy(source).remove(List.of("intervalSeconds", "failureLimit")));
  }
}
