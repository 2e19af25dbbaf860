package dev.refloat.cli.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cli.manifest.Document;
import dev.refloat.cli.manifest.Documents;
import dev.refloat.json.Json;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Streams of manifests, and the texts that YAML writers get wrong. */
final class Streams {
  static final List<String> TRICKY =
      List.of(
          "",
          " ",
          "on",
          "y",
          "N",
          "null",
          "~",
          "0644",
          "0o7",
          "0x1F",
          "0b1",
          "1e3",
          "1_0",
          "1.0",
          ".5",
          "-",
          "+1",
          ".inf",
          "1:30",
          "2001-01-01",
          "<<",
          "=",
          "---",
          "...",
          "#",
          ": ",
          "a:",
          "a",
          "1Gi",
          "\n",
          "\r",
          "\t",
          "'",
          "\"",
          "\\",
          "{",
          "*a",
          "&a",
          "!",
          "%",
          "|",
          "\u0000",
          "\u001b",
          "\u007f",
          "\u0085",
          "\u00a0",
          "\u00e9",
          "\u2028",
          "\ufeff",
          "\ud83d\ude00");

  private Streams() {}

  static List<JsonNode> objects(String stream) {
    return Documents.flatten(
            Documents.read(List.of("-"), new ByteArrayInputStream(stream.getBytes(UTF_8))))
        .stream()
        .<JsonNode>map(Document::object)
        .toList();
  }

  static ObjectNode object(String apiVersion, String kind, JsonNode spec) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.putObject("metadata").put("name", "a");
    return object.set("spec", spec);
  }

  /** What convert must make of an object that is no autoscaler. */
  static JsonNode converted(JsonNode object) {
    String kind = object.path("kind").asText();
    return kind.equals("StatefulSet") || kind.equals("Deployment")
        ? Json.copy(object).put("apiVersion", "refloat.dev/v1alpha1").put("kind", "Managed" + kind)
        : object;
  }
}
