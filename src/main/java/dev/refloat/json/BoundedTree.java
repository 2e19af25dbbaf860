package dev.refloat.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Optional;

/**
 * Reads an API object of any shape into a tree of bounded depth and size. The server stores far
 * deeper and wider objects than a recursive walk or a small heap can take. What lies beyond is left
 * out, and {@link #cutOf} says so; the names and numbers near the top always stay.
 */
public record BoundedTree(int depth, int values) {
  private static final String CUT = "refloat.dev/cut";

  /** As far down as metadata.name, and for so many fields of one object. */
  private static final int ALWAYS_DEPTH = 2;

  private static final int ALWAYS_FIELDS = 100;

  /** A longer one takes long to convert, and can only be in raw data. */
  private static final int LONGEST_NUMBER = 400;

  /**
   * Jackson's own limits lie below the server's, and would fail a whole list or watch for one
   * object.
   */
  public static JsonFactory factory() {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .build())
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .build();
  }

  /**
   * Why the object is not whole, to follow its name. Its status and managed fields do not count.
   */
  public static Optional<String> cutOf(JsonNode object) {
    return Optional.ofNullable(object.path(CUT).textValue());
  }

  /**
   * One object; or a list or a watch event, whose objects each have the whole allowance. The parser
   * stands on its first token.
   */
  public JsonNode readReply(JsonParser parser) throws IOException {
    return read(new Reading(parser, true));
  }

  /** One value, whatever its fields are called. */
  public JsonNode read(JsonParser parser) throws IOException {
    return read(new Reading(parser, false));
  }

  private JsonNode read(Reading reading) throws IOException {
    JsonNode tree = reading.value(0);
    if (tree instanceof ObjectNode object && !reading.cut.isEmpty()) {
      object.put(CUT, reading.cut);
    }
    return tree;
  }

  private final class Reading {
    private final JsonParser parser;
    private final boolean mayBeList;
    private int left = values;
    private String cut = "";

    Reading(JsonParser parser, boolean mayBeList) {
      this.parser = parser;
      this.mayBeList = mayBeList;
    }

    JsonNode value(int level) throws IOException {
      left--;
      JsonNodeFactory nodes = JsonNodeFactory.instance;
      if (parser.currentToken().isNumeric() && parser.getTextLength() > LONGEST_NUMBER) {
        return nodes.textNode(parser.getText());
      }
      return switch (parser.currentToken()) {
        case START_OBJECT -> object(level);
        case START_ARRAY -> array(level);
        case VALUE_NUMBER_INT ->
            switch (parser.getNumberType()) {
              case INT -> nodes.numberNode(parser.getIntValue());
              case LONG -> nodes.numberNode(parser.getLongValue());
              default -> nodes.numberNode(parser.getBigIntegerValue());
            };
        case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
        case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
        case VALUE_NULL -> nodes.nullNode();
        default -> nodes.textNode(parser.getText());
      };
    }

    private JsonNode object(int level) throws IOException {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        boolean scalar = parser.nextToken().isScalarValue();
        if (mayBeList
            && level == 0
            && field.equals("items")
            && parser.isExpectedStartArrayToken()) {
          ArrayNode items = object.putArray(field);
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(parser));
          }
        } else if (mayBeList && level == 0 && field.equals("object")) {
          object.set(field, read(parser));
        } else if (field.equals(level == 0 ? "status" : "managedFields") && level <= 1) {
          object.set(field, new Reading(parser, false).value(level + 1));
        } else if ((scalar && level < ALWAYS_DEPTH && object.size() < ALWAYS_FIELDS)
            || fits(level)) {
          object.set(field, value(level + 1));
        }
      }
      return object;
    }

    private JsonNode array(int level) throws IOException {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (fits(level)) {
          array.add(value(level + 1));
        }
      }
      return array;
    }

    /** Skips the value if not. */
    private boolean fits(int level) throws IOException {
      if (level < depth && left > 0) {
        return true;
      }
      if (cut.isEmpty()) {
        cut =
            left > 0
                ? "is nested more than " + depth + " levels deep"
                : "has more than " + values + " values";
      }
      parser.skipChildren();
      return false;
    }
  }
}
