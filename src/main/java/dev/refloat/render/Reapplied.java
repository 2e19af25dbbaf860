package dev.refloat.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;

/** A resource as it would be after its manifest is applied. */
public final class Reapplied {
  private Reapplied() {}

  /** What its applier no longer asks for goes; what others set, such as an autoscaler, stays. */
  public static ObjectNode of(JsonNode live, JsonNode manifest) {
    JsonNode wanted = Json.copy(Json.withoutNulls(manifest)).retain("metadata", "spec");
    wanted.withObjectProperty("metadata").retain("labels", "annotations");
    JsonNode last = Inheritance.asked(live, true);
    ObjectNode applied = Json.copy(Merge.of(live, last, wanted));
    // A resource has no defaults, so anything else in its spec was put there on purpose. Its lists
    // have no keys, and are replaced whole.
    applied.set("spec", spec(live.path("spec"), last.path("spec"), wanted.path("spec")));
    applied.withObjectProperty("metadata").remove("managedFields");
    return applied;
  }

  private static ObjectNode spec(JsonNode live, JsonNode last, JsonNode wanted) {
    ObjectNode merged = Json.copy(live);
    last.forEachEntry(
        (field, before) -> {
          ObjectNode others = spec(live.path(field), before, Json.object());
          if (before.isObject() && !others.isEmpty()) {
            merged.set(field, others);
          } else {
            merged.remove(field);
          }
        });
    wanted.forEachEntry(
        (field, value) ->
            merged.set(
                field, value.isObject() ? spec(merged.path(field), Json.object(), value) : value));
    return merged;
  }
}
