package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.List;

/** One object of a user's file, or one list of them, and where it stands. */
public final class Document {
  private final String source;
  private final int line;
  private final ObjectNode object;
  private final Places places;
  private final Original original;

  Document(String source, int line, ObjectNode object, Places places, Original original) {
    this.source = source;
    this.line = line;
    this.object = object;
    this.places = places;
    this.original = original;
  }

  static Document of(String source, int line, JsonNode value, Places places, Original original) {
    int start = places.line(value).orElse(line);
    if (!(value instanceof ObjectNode object)) {
      throw new ManifestException(
          source, start, "not a Kubernetes object: expected a mapping with apiVersion and kind");
    }
    for (String field : List.of("apiVersion", "kind")) {
      if (!object.path(field).isTextual() || object.path(field).asText().isEmpty()) {
        throw new ManifestException(source, start, "the object has no " + field);
      }
    }
    return new Document(source, start, object, places, original);
  }

  /** The file's name, or {@code standard input}. */
  public String source() {
    return source;
  }

  public int line() {
    return line;
  }

  /** Not a copy: change a copy of it. */
  public ObjectNode object() {
    return object;
  }

  /** The items if this is a list, lists in it included; else this document alone. */
  public List<Document> flattened() {
    if (!isList()) {
      return List.of(this);
    }
    return items().stream().flatMap(item -> item.flattened().stream()).toList();
  }

  /** An error that names this document's place. */
  public ManifestException problem(String problem) {
    return new ManifestException(source, line, problem);
  }

  /** The same for a mapping within it. */
  public ManifestException problem(JsonNode within, String problem) {
    return new ManifestException(source, places.line(within).orElse(line), problem);
  }

  // kubectl goes by the field, whatever the kind.
  boolean isList() {
    return object.path("items").isArray()
        || (object.path("kind").asText().equals("List") && !object.hasNonNull("items"));
  }

  List<Document> items() {
    return Json.items(object.path("items")).stream().map(this::item).toList();
  }

  private Document item(JsonNode item) {
    int start = places.line(item).orElse(line);
    if (!item.isObject() || item.has("kind") || item.has("apiVersion")) {
      return of(source, start, item, places, Original.NONE);
    }
    // The API server names the type only on a list such as StatefulSetList.
    ObjectNode typed =
        Json.object()
            .put("apiVersion", object.path("apiVersion").asText())
            .put("kind", object.path("kind").asText().replaceFirst("List$", ""));
    return of(source, start, typed.setAll((ObjectNode) item), places, Original.NONE);
  }

  Places places() {
    return places;
  }

  Original original() {
    return original;
  }

  Document followedBy(String text) {
    return new Document(
        source, line, object, places, new Original(original.before(), original.yaml(), text));
  }
}
