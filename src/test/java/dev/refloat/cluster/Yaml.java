package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.refloat.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public final class Yaml {
  private static final YAMLMapper MAPPER = new YAMLMapper();

  private Yaml() {}

  public static ObjectNode parse(String yaml) {
    try {
      return (ObjectNode) MAPPER.readTree(yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<ObjectNode> parseAll(String yaml) {
    try {
      return MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll().stream()
          .filter(JsonNode::isObject)
          .map(Json::copy)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ObjectNode read(Path file) {
    try {
      return parse(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Applies a JSON merge patch: a null removes, a list replaces. */
  public static ObjectNode merge(JsonNode target, JsonNode patch) {
    ObjectNode merged = Json.copy(target);
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            merged.remove(key);
          } else {
            merged.set(key, value.isObject() ? merge(merged.path(key), value) : value.deepCopy());
          }
        });
    return merged;
  }
}
