package dev.refloat.workload.render;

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
    boolean clientSide = live.at("/metadata/annotations").has(Inheritance.LAST_APPLIED);
    applied.set(
        "spec", spec(live.path("spec"), last.path("spec"), wanted.path("spec"), clientSide));
    applied.withObjectProperty("metadata").remove("managedFields");
    return applied;
  }

  /** A client-side apply drops a whole object; a server-side one leaves what others put into it. */
  private static ObjectNode spec(
      JsonNode live, JsonNode last, JsonNode wanted, boolean clientSide) {
    ObjectNode merged = Json.copy(live);
    last.forEachEntry(
        (field, before) -> {
          ObjectNode others = spec(live.path(field), before, Json.object(), clientSide);
          if (before.isObject() && !others.isEmpty() && !clientSide) {
            merged.set(field, others);
          } else {
            merged.remove(field);
          }
        });
    wanted.forEachEntry(
        (field, value) ->
            merged.set(
                field,
                value.isObject()
                    ? spec(live.path(field), last.path(field), value, clientSide)
                    : value));
    return merged;
  }
}
