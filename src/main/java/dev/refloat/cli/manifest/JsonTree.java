package dev.refloat.cli.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Builds the trees of a stream of JSON values, within the limits and with their lines. */
final class JsonTree {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final Section section;
  private final Limits limits;
  private final Places places;
  private final JsonParser tokens;

  private JsonTree(Section section, Limits limits, Places places, JsonParser tokens) {
    this.section = section;
    this.limits = limits;
    this.places = places;
    this.tokens = tokens;
  }

  static List<JsonNode> read(Section section, Limits limits, Places places) {
    try (JsonParser tokens = FACTORY.createParser(section.text())) {
      return new JsonTree(section, limits, places, tokens).values();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<JsonNode> values() throws IOException {
    List<JsonNode> values = new ArrayList<>();
    try {
      while (tokens.nextToken() != null) {
        values.add(node(1));
      }
    } catch (JsonProcessingException e) {
      String words = e.getOriginalMessage().replaceFirst(" \\([^(]*\\[Source: .*", "");
      throw section.problem(tokens.currentLocation().getLineNr() - 1, "not valid JSON: " + words);
    }
    return values;
  }

  private JsonNode node(int depth) throws IOException {
    int line = section.line() + tokens.currentTokenLocation().getLineNr() - 1;
    if (depth > Limits.DEPTH) {
      throw new ManifestException(section.source(), line, Limits.TOO_DEEP);
    }
    limits.count(1, tokens.getTextLength(), section.source(), line);
    return switch (tokens.currentToken()) {
      case START_OBJECT -> object(depth, line);
      case START_ARRAY -> array(depth);
      case VALUE_STRING -> new TextNode(tokens.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(line);
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(tokens.getBooleanValue());
      default -> NullNode.getInstance();
    };
  }

  private JsonNode number(int line) throws IOException {
    JsonNode number = Scalars.resolve(tokens.getText());
    if (!number.isNumber()) {
      throw new ManifestException(section.source(), line, tokens.getText() + " is too large");
    }
    return number;
  }

  private JsonNode object(int depth, int line) throws IOException {
    ObjectNode object = Json.object();
    places.noteLine(object, line);
    for (String key = tokens.nextFieldName(); key != null; key = tokens.nextFieldName()) {
      tokens.nextToken();
      object.set(key, node(depth + 1));
    }
    return object;
  }

  private JsonNode array(int depth) throws IOException {
    ArrayNode items = Json.array(List.of());
    while (tokens.nextToken() != JsonToken.END_ARRAY) {
      items.add(node(depth + 1));
    }
    return items;
  }
}
