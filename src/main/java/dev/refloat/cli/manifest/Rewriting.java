package dev.refloat.cli.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.List;
import java.util.function.Function;

/** Writes documents as one YAML stream, each as close to how it was typed as its change allows. */
public final class Rewriting {
  private Rewriting() {}

  /** The change is asked for each object, also inside lists, and must not alter its argument. */
  public static String of(List<Document> documents, Function<Document, JsonNode> change) {
    StringBuilder stream = new StringBuilder();
    for (Document document : documents) {
      Original original = document.original();
      JsonNode changed = changed(document, change);
      if (!stream.isEmpty() && !original.before().startsWith(Section.SEPARATOR)) {
        stream.append(Section.SEPARATOR).append('\n');
      }
      stream
          .append(original.before())
          .append(
              Splice.of(document, changed)
                  .orElseGet(() -> leadingComments(original.yaml()) + YamlText.of(changed)))
          .append(original.after());
    }
    return stream.toString();
  }

  private static JsonNode changed(Document document, Function<Document, JsonNode> change) {
    if (!document.isList()) {
      return change.apply(document);
    }
    List<Document> items = document.items();
    List<JsonNode> changed = items.stream().map(item -> changed(item, change)).toList();
    if (changed.equals(items.stream().map(Document::object).toList())) {
      return document.object();
    }
    // A StatefulSetList cannot hold another kind.
    ObjectNode list = Json.copy(document.object()).put("apiVersion", "v1").put("kind", "List");
    return list.set("items", Json.array(changed));
  }

  /** Such as a licence, or Helm's note of the template. */
  private static String leadingComments(String yaml) {
    return yaml.lines()
        .takeWhile(line -> line.startsWith("#") || line.isEmpty())
        .map(line -> line + "\n")
        .collect(joining());
  }
}
