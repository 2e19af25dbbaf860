package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import java.util.List;
import java.util.stream.Stream;

/** The fields that the server lets nobody update, compared by value. */
public final class Immutables {
  public static final String POLICY = "podManagementPolicy";

  private Immutables() {}

  static List<String> fields(Kind kind) {
    return kind == Kind.STATEFUL_SET
        ? List.of("selector", "serviceName", "volumeClaimTemplates", POLICY)
        : List.of("selector");
  }

  /** What the wanted manifest changes of the last one, and the live child does not already have. */
  public static List<String> changes(Manifest last, Manifest wanted, JsonNode liveSpec) {
    return fields(wanted.kind()).stream()
        .filter(
            field ->
                Stream.of(last.spec(), liveSpec)
                    .noneMatch(spec -> value(field, spec).equals(value(field, wanted.spec()))))
        .toList();
  }

  public static String policy(JsonNode spec) {
    String policy = spec.path(POLICY).asText();
    return policy.isEmpty() ? "OrderedReady" : policy;
  }

  private static JsonNode value(String field, JsonNode spec) {
    return switch (field) {
      case POLICY -> TextNode.valueOf(policy(spec));
      case "selector" -> TextNode.valueOf(new Selector(spec.path(field)).toString());
      case "volumeClaimTemplates" -> claims(spec);
      default -> TextNode.valueOf(spec.path(field).asText());
    };
  }

  private static JsonNode claims(JsonNode spec) {
    ObjectNode byName = Json.object();
    for (ClaimTemplate template : ClaimTemplate.allOf(spec)) {
      byName.set(template.name(), template.spec().canonical());
    }
    return byName;
  }
}
