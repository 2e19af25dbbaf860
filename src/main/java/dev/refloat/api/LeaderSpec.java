package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.SpecField.Alternative;
import dev.refloat.api.SpecField.Supplied;
import dev.refloat.json.Json;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.Optional;
import java.util.stream.Stream;

/** A resource's {@code spec.rollout.leader}: how the leader is found, and made to step down. */
public record LeaderSpec(
    @JsonPropertyDescription("The labels of a pod that leads.")
        @Alternative
        @SchemaFrom(type = LabelSelector.class)
        Optional<Probe.Labels> selector,
    @JsonPropertyDescription(Probe.HttpGet.DESCRIPTION) @Alternative
        Optional<Probe.HttpGet> httpGet,
    @JsonPropertyDescription("A command that exits with 0 for a pod that leads.") @Alternative
        Optional<Probe.Run> run,
    @JsonPropertyDescription("A command that makes REFLOAT_POD hand over to REFLOAT_SUCCESSOR.")
        Optional<Probe.Run> handover,
    @Supplied JsonNode source) {

  public Probe probe() {
    return Stream.of(selector, httpGet, run)
        .<Probe>flatMap(Optional::stream)
        .findFirst()
        .orElseThrow();
  }

  /** Status stores it, to notice an edit. */
  public String digest() {
    return Json.digest(source);
  }
}
