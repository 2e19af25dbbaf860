package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * A {@code promote --full}, noted on the child until that rollout ends. This is a stored format.
 *
 * @param down the pods that were not available when it was given
 * @param paused whether the resource was paused then; a later pause is not lifted
 * @param replicas what the resource asked for then, or -1; a later scale-down is not promoted
 */
public record Promotion(String revision, List<String> down, boolean paused, int replicas) {
  public static Optional<Promotion> notedOn(Meta child) {
    return child
        .annotation(Keys.PROMOTED)
        .map(Json::parseIfValid)
        .map(
            note ->
                new Promotion(
                    note.path("revision").asText(),
                    Json.items(note.path("down")).stream().map(JsonNode::asText).toList(),
                    note.path("paused").asBoolean(),
                    note.path("replicas").asInt(-1)));
  }

  /** The value of the annotation. */
  public String note() {
    return Json.write(Json.tree(this));
  }
}
