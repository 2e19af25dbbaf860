package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Labels and annotations to set, or to remove where the value is empty. */
public record MetadataChange(
    Map<String, Optional<String>> labels, Map<String, Optional<String>> annotations) {
  public static MetadataChange ofLabels(Map<String, String> labels) {
    Map<String, Optional<String>> set = new TreeMap<>();
    labels.forEach((key, value) -> set.put(key, Optional.of(value)));
    return new MetadataChange(set, Map.of());
  }

  public static MetadataChange ofAnnotation(String key, Optional<String> value) {
    return new MetadataChange(Map.of(), Map.of(key, value));
  }

  public MetadataChange and(MetadataChange later) {
    MetadataChange both = new MetadataChange(new TreeMap<>(labels), new TreeMap<>(annotations));
    both.labels.putAll(later.labels);
    both.annotations.putAll(later.annotations);
    return both;
  }

  /** The merge patch of an object's metadata. */
  public ObjectNode patch() {
    ObjectNode patch = Json.object();
    labels.forEach((key, value) -> patch.withObjectProperty("labels").put(key, value.orElse(null)));
    annotations.forEach(
        (key, value) -> patch.withObjectProperty("annotations").put(key, value.orElse(null)));
    return patch;
  }
}
