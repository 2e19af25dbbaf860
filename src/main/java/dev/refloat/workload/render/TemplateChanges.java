package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Names the fields in which two pod templates differ. */
public final class TemplateChanges {
  private TemplateChanges() {}

  /** Such as {@code spec.containers[app].env[MODE].value}. */
  public static List<String> between(PodTemplate before, PodTemplate after) {
    return between(before.node(), after.node());
  }

  static List<String> between(JsonNode before, JsonNode after) {
    return differences("", Json.withoutNulls(before), Json.withoutNulls(after)).toList();
  }

  private static Stream<String> differences(String path, JsonNode before, JsonNode after) {
    Map<String, JsonNode> old = parts(path, before);
    Map<String, JsonNode> now = parts(path, after);
    if (before.equals(after) || (isNothing(before) && isNothing(after))) {
      return Stream.empty();
    }
    // Also for a list whose items have only changed places.
    if (old.equals(now) || (path.endsWith("]") && (old.isEmpty() || now.isEmpty()))) {
      return Stream.of(path);
    }
    return Stream.concat(old.keySet().stream(), now.keySet().stream())
        .distinct()
        .sorted()
        .flatMap(
            part ->
                differences(
                    part,
                    old.getOrDefault(part, MissingNode.getInstance()),
                    now.getOrDefault(part, MissingNode.getInstance())));
  }

  /** The fields of an object, or the items of a list that have names, each under its path. */
  private static Map<String, JsonNode> parts(String path, JsonNode node) {
    Map<String, JsonNode> parts = new HashMap<>();
    node.forEachEntry((key, value) -> parts.put(path.isEmpty() ? key : path + "." + key, value));
    Json.items(node).stream()
        .filter(item -> item.has("name"))
        .forEach(item -> parts.put(path + "[" + item.path("name").asText() + "]", item));
    return parts;
  }

  private static boolean isNothing(JsonNode node) {
    return node.isMissingNode() || (node.isContainerNode() && node.isEmpty());
  }
}
