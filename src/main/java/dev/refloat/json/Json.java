package dev.refloat.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reading, writing and walking JSON trees. */
public final class Json {
  // Sorted keys make the text, and so every digest, independent of the order of a manifest.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

  private static final JsonFactory UNLIMITED = BoundedTree.factory();

  /** A pod template is about 15 levels deep, and 100 KiB hold fewer values than this. */
  private static final BoundedTree LIMITS = new BoundedTree(100, 50_000);

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array(Collection<? extends JsonNode> items) {
    return MAPPER.createArrayNode().addAll(items);
  }

  /** Throws {@link IllegalArgumentException} if the text is not JSON. */
  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /** A reply of the API server. Throws {@link IllegalArgumentException} if it is not JSON. */
  public static JsonNode parseReply(String text) {
    try (JsonParser parser = UNLIMITED.createParser(text)) {
      return parser.nextToken() == null ? MissingNode.getInstance() : LIMITS.readReply(parser);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** The same, less the fields of these names, which then cost little. */
  public static JsonNode parseReply(InputStream body, Set<String> skipped) throws IOException {
    try (JsonParser parser = new SkippingParser(UNLIMITED.createParser(body), skipped)) {
      return parser.nextToken() == null ? MissingNode.getInstance() : LIMITS.readReply(parser);
    }
  }

  /** For notes that anybody may have edited: missing if the text is not JSON. */
  public static JsonNode parseIfValid(String text) {
    try {
      return parse(text);
    } catch (IllegalArgumentException e) {
      return MissingNode.getInstance();
    }
  }

  public static String write(JsonNode node) {
    try {
      return MAPPER.writeValueAsString(node);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static ObjectNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static <T> T read(JsonNode node, Class<T> type) {
    return MAPPER.convertValue(node, type);
  }

  /** A copy that is safe to change; empty if the node is no object. */
  public static ObjectNode copy(JsonNode node) {
    return node instanceof ObjectNode object ? object.deepCopy() : object();
  }

  public static List<JsonNode> items(JsonNode array) {
    return array.isArray() ? array.valueStream().toList() : List.of();
  }

  public static List<String> keys(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  public static Map<String, String> strings(JsonNode object) {
    Map<String, String> strings = new TreeMap<>();
    object.forEachEntry((key, value) -> strings.put(key, value.asText()));
    return Collections.unmodifiableMap(strings);
  }

  /** Sets the field, or removes it if the value is missing. */
  public static void assign(ObjectNode object, String field, JsonNode value) {
    if (value.isMissingNode()) {
      object.remove(field);
    } else {
      object.set(field, value.deepCopy());
    }
  }

  /** Drops fields that are null. A null in a list keeps its place, as it does for the server. */
  public static JsonNode withoutNulls(JsonNode node) {
    if (node.isArray()) {
      return array(node.valueStream().map(Json::withoutNulls).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode kept = object();
    node.forEachEntry(
        (key, value) -> {
          if (!value.isNull()) {
            kept.set(key, withoutNulls(value));
          }
        });
    return kept;
  }

  public static String digest(JsonNode node) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(write(node).getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
