package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.IdentityHashMap;
import java.util.Optional;

/** Where the nodes of a tree stood in its text. */
final class Places {
  /** Offsets in code points, from the start of the document. */
  record Span(int start, int end) {}

  private final IdentityHashMap<JsonNode, Integer> lines = new IdentityHashMap<>();
  private final IdentityHashMap<JsonNode, Span> spans = new IdentityHashMap<>();

  void noteLine(JsonNode object, int line) {
    lines.put(object, line);
  }

  void noteSpan(JsonNode text, Span span) {
    spans.put(text, span);
  }

  Optional<Integer> line(JsonNode object) {
    return Optional.ofNullable(lines.get(object));
  }

  Optional<Span> span(JsonNode text) {
    return Optional.ofNullable(spans.get(text));
  }
}
