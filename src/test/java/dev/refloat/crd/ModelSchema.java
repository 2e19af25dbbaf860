package dev.refloat.crd;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;

/**
 * The OpenAPI schema of a model class. Unlike fabric8's generator it bounds integers, takes the
 * quantities and nulls that the native kinds take, and prunes nothing.
 */
final class ModelSchema {
  static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";

  private static final ObjectMapper INTROSPECTION = new ObjectMapper();
  private static final String QUANTITY =
      "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$";

  private ModelSchema() {}

  static ObjectNode of(Class<?> type, boolean nullable) {
    return of(INTROSPECTION.constructType(type), nullable);
  }

  private static ObjectNode of(JavaType type, boolean nullable) {
    ObjectNode schema = shape(type, nullable);
    return nullable ? schema.put("nullable", true) : schema;
  }

  private static ObjectNode shape(JavaType type, boolean nullable) {
    ObjectNode schema = Json.object();
    Class<?> raw = type.getRawClass();
    if (raw == String.class) {
      schema.put("type", "string");
    } else if (raw == Boolean.class || raw == boolean.class) {
      schema.put("type", "boolean");
    } else if (raw == Long.class || raw == long.class) {
      schema.put("type", "integer").put("format", "int64");
    } else if (raw == Integer.class || raw == int.class) {
      int32(schema.put("type", "integer").put("format", "int32"));
    } else if (raw == IntOrString.class) {
      int32(schema.put("x-kubernetes-int-or-string", true));
    } else if (raw == Quantity.class) {
      // Untyped, because int-or-string would refuse cpu: 0.5.
      schema
          .put(PRESERVE, true)
          .put("pattern", QUANTITY)
          .put("maxLength", 64)
          .put("maxProperties", 0)
          .put("maxItems", 0);
      schema.putObject("not").putArray("enum").add(true).add(false);
    } else if (type.isCollectionLikeType() || type.isArrayType()) {
      schema.put("type", "array").set("items", of(type.getContentType(), nullable));
    } else if (type.isMapLikeType()) {
      schema.put("type", "object").set("additionalProperties", of(type.getContentType(), nullable));
    } else {
      schema
          .put("type", "object")
          .put(PRESERVE, true)
          .set("properties", properties(type, nullable));
    }
    return schema;
  }

  private static ObjectNode properties(JavaType type, boolean nullable) {
    ObjectNode properties = Json.object();
    for (BeanPropertyDefinition property :
        INTROSPECTION.getSerializationConfig().introspect(type).findProperties()) {
      if (!property.getName().equals("managedFields")) {
        ObjectNode schema = of(property.getPrimaryType(), nullable);
        String description = property.getMetadata().getDescription();
        properties.set(
            property.getName(),
            description == null ? schema : schema.put("description", description));
      }
    }
    return properties;
  }

  private static void int32(ObjectNode schema) {
    schema.put("minimum", Integer.MIN_VALUE).put("maximum", Integer.MAX_VALUE);
  }
}
