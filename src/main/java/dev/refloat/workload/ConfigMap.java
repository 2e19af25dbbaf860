package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.BoundedTree;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * A ConfigMap.
 *
 * @param digest of its data and binaryData
 * @param content those two fields; empty if it came from the operator's cache, which keeps only
 *     their digest
 * @param beyondLimits why it was not read whole, to follow its name
 */
public record ConfigMap(
    Meta meta, String digest, Optional<ObjectNode> content, Optional<String> beyondLimits) {
  /** Stands in for an optional one that does not exist. */
  public static final ConfigMap EMPTY = of(Json.object());

  private static final String DIGEST = Keys.PREFIX + "digest";

  public static ConfigMap of(JsonNode object) {
    if (object.has(DIGEST)) {
      return new ConfigMap(
          Meta.of(object),
          object.path(DIGEST).asText(),
          Optional.empty(),
          BoundedTree.cutOf(object));
    }
    ObjectNode content = Json.object();
    for (String field : List.of("data", "binaryData")) {
      // The server reads a null in a manifest as an empty text.
      object
          .path(field)
          .forEachEntry(
              (key, value) -> content.withObjectProperty(field).put(key, value.asText("")));
    }
    return new ConfigMap(
        Meta.of(object), Json.digest(content), Optional.of(content), BoundedTree.cutOf(object));
  }

  public ConfigMap withoutContent() {
    return new ConfigMap(meta, digest, Optional.empty(), beyondLimits);
  }

  /** Puts the digest in the place of the content, which kubectl repeats in an annotation. */
  public static void trim(ObjectNode object) {
    object.put(DIGEST, of(object).digest()).remove(List.of("data", "binaryData"));
    object.withObjectProperty("metadata").remove("annotations");
  }
}
