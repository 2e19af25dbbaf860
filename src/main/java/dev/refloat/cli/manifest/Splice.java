package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Changes words in a document's own text, so that its comments, anchors and layout stay. */
final class Splice {
  private Splice() {}

  /** Empty if more than words changed, or if an alias would carry a change elsewhere. */
  static Optional<String> of(Document document, JsonNode changed) {
    String yaml = document.original().yaml();
    if (yaml.isEmpty()) {
      return Optional.empty();
    }
    if (changed.equals(document.object())) {
      return Optional.of(yaml);
    }
    NavigableMap<Places.Span, String> words =
        new TreeMap<>(Comparator.comparingInt(Places.Span::start));
    collect(document.object(), changed, document.places(), words);
    StringBuilder text = new StringBuilder(yaml);
    words.descendingMap().forEach((span, word) -> replace(text, span, word));
    return Optional.of(text.toString()).filter(spliced -> means(spliced, changed));
  }

  private static void collect(
      JsonNode was, JsonNode is, Places places, Map<Places.Span, String> words) {
    if (was.isTextual() && is.isTextual() && !was.equals(is)) {
      places.span(was).ifPresent(span -> words.put(span, is.asText()));
    }
    was.forEachEntry((key, value) -> collect(value, is.path(key), places, words));
    for (int i = 0; was.isArray() && i < was.size(); i++) {
      collect(was.path(i), is.path(i), places, words);
    }
  }

  private static void replace(StringBuilder text, Places.Span span, String word) {
    int start = text.offsetByCodePoints(0, span.start());
    int end = text.offsetByCodePoints(start, span.end() - span.start());
    int quotes = text.charAt(start) == '"' || text.charAt(start) == '\'' ? 1 : 0;
    text.replace(start + quotes, end - quotes, word);
  }

  private static boolean means(String yaml, JsonNode tree) {
    try {
      return YamlTree.read(new Section("", 1, "", yaml), new Limits(), new Places()).equals(tree);
    } catch (ManifestException lostAnAnchor) {
      return false;
    }
  }
}
