package dev.refloat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A resource's {@code spec.helperPods}: what its trial, check and copy pods are marked with. */
public record HelperPodsSpec(Map<String, String> labels, Map<String, String> annotations) {
  public static final HelperPodsSpec NONE = new HelperPodsSpec(Map.of(), Map.of());

  static HelperPodsSpec of(JsonNode helperPods) {
    return new HelperPodsSpec(
        Json.strings(helperPods.path("labels")), Json.strings(helperPods.path("annotations")));
  }

  /** Why these cannot be used for a workload whose selector has those matchLabels. */
  Optional<String> mistake(Map<String, String> selected) {
    if (!selected.isEmpty() && labels.entrySet().containsAll(selected.entrySet())) {
      return Optional.of(
          "spec.helperPods.labels match the selector, so Services and disruption budgets would take"
              + " a helper pod for one of the workload's");
    }
    return Stream.concat(labels.keySet().stream(), annotations.keySet().stream())
        .filter(key -> key.startsWith(Keys.PREFIX))
        .findFirst()
        .map(key -> "spec.helperPods has the key " + key + ", which is Refloat's own");
  }
}
