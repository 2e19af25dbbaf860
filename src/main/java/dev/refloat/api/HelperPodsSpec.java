package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A resource's {@code spec.helperPods}. */
public record HelperPodsSpec(
    @JsonPropertyDescription("Their labels, as a service mesh or a policy may need.")
        Map<String, String> labels,
    @JsonPropertyDescription("Their annotations, as a service mesh or a policy may need.")
        Map<String, String> annotations) {
  public static final HelperPodsSpec NONE = new HelperPodsSpec(Map.of(), Map.of());

  /** Why these cannot be used for a workload whose selector has those matchLabels. */
  Optional<String> mistake(Map<String, String> selected) {
    if (!selected.isEmpty() && labels.entrySet().containsAll(selected.entrySet())) {
      return Optional.of(
          "spec.helperPods.labels match the selector, so Services and PodDisruptionBudgets would"
              + " take a helper pod for one of the workload's");
    }
    return Stream.concat(labels.keySet().stream(), annotations.keySet().stream())
        .filter(key -> key.startsWith(Keys.PREFIX))
        .findFirst()
        .map(key -> "spec.helperPods has the key " + key + ", which is Refloat's own");
  }
}
