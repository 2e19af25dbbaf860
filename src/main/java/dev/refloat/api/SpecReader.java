package dev.refloat.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.refloat.api.SpecField.Alternative;
import dev.refloat.api.SpecField.Supplied;
import dev.refloat.json.Json;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.lang.reflect.AnnotatedType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Reads Refloat's own fields into their records. Jackson would stop at the first wrong value, so
 * each is first checked against its declaration. A wrong one is noted and counts as unset, and the
 * rest of the spec can still be used while the workload is held.
 *
 * <p>The server refuses most mistakes, but no server has seen a file, and a cluster may have an
 * older schema. Patterns, lengths of strings and CEL rules are left to the server.
 */
final class SpecReader {
  private static final ObjectMapper MAPPER = new ObjectMapper().registerModule(new Jdk8Module());

  private final Kind kind;
  private final List<String> unknownFields = new ArrayList<>();
  private final List<String> wrongValues = new ArrayList<>();

  private SpecReader(Kind kind) {
    this.kind = kind;
  }

  static RefloatSpec read(Kind kind, JsonNode spec) {
    SpecReader reader = new SpecReader(kind);
    // A top-level field that is not Refloat's is native, so none of them is unknown.
    ObjectNode fields = reader.fields("spec", spec, RefloatSpec.class);
    reader.unknownFields.forEach(fields.putArray("unknownFields")::add);
    reader.wrongValues.forEach(fields.putArray("wrongValues")::add);
    return bind(fields, RefloatSpec.class);
  }

  /** A record with none of its fields set. */
  static <T extends Record> T defaults(Class<T> record) {
    return bind(new SpecReader(Kind.STATEFUL_SET).fields("", Json.object(), record), record);
  }

  private static <T> T bind(JsonNode fields, Class<T> record) {
    try {
      return MAPPER.treeToValue(fields, record);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private ObjectNode fields(String path, JsonNode given, Class<?> record) {
    ObjectNode fields = Json.object();
    for (SpecField field : SpecField.of(record)) {
      String name = field.name();
      if (field.has(Supplied.class)) {
        // As a POJO it reaches the record without being copied.
        fields.putPOJO(name, name.equals("source") ? given : null);
        continue;
      }
      JsonNode value = given.path(name);
      if (field.has(Required.class) && isBlank(value)) {
        wrongValues.add(path + "." + name + " is required");
      }
      Optional<JsonNode> accepted =
          field.existsOn(kind) && !value.isMissingNode()
              ? value(path + "." + name, value, field.type())
              : Optional.empty();
      accepted.or(() -> whenUnset(field)).ifPresent(node -> fields.set(name, node));
    }
    return fields;
  }

  private static boolean isBlank(JsonNode value) {
    return value.asText().isBlank() && value.isEmpty();
  }

  /** Empty where Jackson's own choice is right: false, zero or an empty optional. */
  private Optional<JsonNode> whenUnset(SpecField field) {
    Class<?> type = field.declaration().getType();
    Optional<String> declared = field.annotation(Default.class).map(Default::value);
    if (declared.isPresent() || type == String.class) {
      return Optional.of(TextNode.valueOf(declared.orElse("")));
    }
    if (type.isRecord()) {
      return Optional.of(fields("", Json.object(), type));
    }
    if (type == List.class) {
      return Optional.of(Json.array(List.of()));
    }
    return type == Map.class || type == JsonNode.class
        ? Optional.of(Json.object())
        : Optional.empty();
  }

  /** Empty if the value is wrong. */
  private Optional<JsonNode> value(String path, JsonNode value, AnnotatedType type) {
    Class<?> raw = SpecField.classOf(type);
    if (raw == Optional.class) {
      return value(path, value, SpecField.contentOf(type));
    }
    if (raw == String.class) {
      return value.isValueNode() ? Optional.of(value) : wrong(path + " must be a string");
    }
    if (raw == boolean.class) {
      return value.isBoolean() ? Optional.of(value) : wrong(path + " must be true or false");
    }
    if (raw == int.class || raw == OptionalInt.class) {
      return wholeNumber(path, value, type);
    }
    if (raw == BigDecimal.class) {
      return decimal(path, value);
    }
    if (raw.isEnum()) {
      List<String> names = Stream.of(raw.getEnumConstants()).map(Object::toString).toList();
      return names.contains(value.asText())
          ? Optional.of(value)
          : wrong(path + " must be one of " + names);
    }
    if (raw == List.class) {
      return list(path, value, type);
    }
    if (!value.isObject()) {
      return wrong(path + " must be an object");
    }
    if (raw == Map.class) {
      return Optional.of(map(path, value, SpecField.contentOf(type)));
    }
    return raw.isRecord() ? object(path, value, raw) : Optional.of(value);
  }

  private Optional<JsonNode> object(String path, JsonNode given, Class<?> record) {
    List<SpecField> known =
        SpecField.of(record).stream().filter(field -> field.existsOn(kind)).toList();
    // The schema keeps unknown fields for this: pruned, a misspelt approval would be none.
    Json.keys(given).stream()
        .filter(name -> known.stream().noneMatch(field -> field.name().equals(name)))
        .forEach(name -> unknownFields.add(path + "." + name));
    ObjectNode fields = fields(path, given, record);
    List<String> alternatives =
        known.stream().filter(field -> field.has(Alternative.class)).map(SpecField::name).toList();
    return alternatives.isEmpty() || alternatives.stream().filter(fields::has).count() == 1
        ? Optional.of(fields)
        : wrong(path + " must have exactly one of " + String.join(", ", alternatives));
  }

  private Optional<JsonNode> list(String path, JsonNode given, AnnotatedType type) {
    if (!given.isArray()) {
      return wrong(path + " must be a list");
    }
    Size size = type.getAnnotation(Size.class);
    if (size != null && given.size() > size.max()) {
      return wrong(path + " must be a list of at most " + size.max());
    }
    List<JsonNode> items = new ArrayList<>();
    for (int index = 0; index < given.size(); index++) {
      value(path + "[" + index + "]", given.path(index), SpecField.contentOf(type))
          .ifPresent(items::add);
    }
    return Optional.of(Json.array(items));
  }

  /** Sorted, so that nothing depends on the order of a manifest. */
  private JsonNode map(String path, JsonNode given, AnnotatedType values) {
    ObjectNode map = Json.object();
    for (String key : Json.keys(given).stream().sorted().toList()) {
      value(path + "." + key, given.path(key), values).ifPresent(value -> map.set(key, value));
    }
    return map;
  }

  private Optional<JsonNode> wholeNumber(String path, JsonNode value, AnnotatedType type) {
    if (!value.canConvertToExactIntegral() || !value.canConvertToInt()) {
      return wrong(path + " must be a whole number");
    }
    Min min = type.getAnnotation(Min.class);
    if (min != null && value.asInt() < min.value()) {
      return wrong(path + " must be at least " + (int) min.value());
    }
    Max max = type.getAnnotation(Max.class);
    if (max != null && value.asInt() > max.value()) {
      return wrong(path + " must be at most " + (int) max.value());
    }
    return Optional.of(value);
  }

  private Optional<JsonNode> decimal(String path, JsonNode value) {
    try {
      return Optional.of(DecimalNode.valueOf(new BigDecimal(value.asText())));
    } catch (NumberFormatException e) {
      return wrong(path + " must be a number");
    }
  }

  private Optional<JsonNode> wrong(String mistake) {
    wrongValues.add(mistake);
    return Optional.empty();
  }
}
