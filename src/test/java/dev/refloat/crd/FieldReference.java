package dev.refloat.crd;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Yaml;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Generates docs/fields.md from the CRDs. */
final class FieldReference {
  private static final String HEAD =
      """
      <!-- Generated: mvn test -Dtest=CrdsTest -Dcrds.update -->
      # Fields

      A resource's spec is the native spec plus Refloat's fields, such as `rollout: {trialPod: true}`. Native fields are
      listed only where there is more to say. Required fields are bold. `kubectl explain msts.spec.rollout` also shows the types.
      """;

  private final StringBuilder page = new StringBuilder(HEAD);

  /** Where a group of fields was listed first, since a probe's fields recur in many places. */
  private final Map<JsonNode, String> listedAt = new HashMap<>();

  private FieldReference() {}

  static String markdown() throws IOException {
    JsonNode set = schema(Kind.STATEFUL_SET);
    JsonNode deployment = schema(Kind.DEPLOYMENT);
    FieldReference reference = new FieldReference();
    reference.page.append("\n## Spec of both kinds\n\n");
    reference.addShared(set.path("spec"), deployment.path("spec"));
    reference.page.append("\n## Spec of a ManagedStatefulSet\n\n");
    reference.addOwn("", set.path("spec"), deployment.path("spec"));
    reference.page.append("\n## Spec of a ManagedDeployment\n\n");
    reference.addOwn("", deployment.path("spec"), set.path("spec"));
    reference.page.append("\n## Status\n\n");
    reference.addStatus(set.path("status"));
    return reference.page.toString();
  }

  private static JsonNode schema(Kind kind) throws IOException {
    return Yaml.parse(Crds.yaml(kind)).at("/spec/versions/0/schema/openAPIV3Schema/properties");
  }

  private void addShared(JsonNode spec, JsonNode other) {
    for (String name : names(spec)) {
      if (names(other).contains(name)) {
        add("", "", name, spec, field(other, name));
      }
    }
  }

  /** The fields that the other kind lacks or refuses, at any depth. */
  private void addOwn(String path, JsonNode parent, JsonNode other) {
    for (String name : names(parent)) {
      if (names(other).contains(name)) {
        addOwn(path + name + ".", field(parent, name), field(other, name));
      } else {
        add("", path, name, parent, field(parent, name));
      }
    }
  }

  /** Lists a field, and below it those of its own fields that {@code filter} has too. */
  private void add(String indent, String path, String name, JsonNode parent, JsonNode filter) {
    JsonNode field = field(parent, name);
    String shown = "`" + (indent.isEmpty() ? path : "") + name + (isList(field) ? "[]`" : "`");
    page.append(indent).append("- ").append(isRequired(parent, name) ? "**" + shown + "**" : shown);
    if (field.has("description")) {
      page.append(": ").append(description(field));
    }
    if (field.path("maxItems").asInt() > 0) {
      page.append(" At most ").append(field.path("maxItems").asInt()).append('.');
    }
    List<String> inner = names(field).stream().filter(names(filter)::contains).toList();
    String earlier = inner.isEmpty() ? null : listedAt.putIfAbsent(fields(field), path + name);
    if (earlier != null) {
      page.append(" Fields as in `").append(earlier).append("`.\n");
      return;
    }
    page.append('\n');
    inner.forEach(each -> add(indent + "  ", path + name + ".", each, field, field(filter, each)));
  }

  /** Only the top level is described here; kubectl explain describes the rest. */
  private void addStatus(JsonNode status) {
    for (String name : names(status)) {
      JsonNode field = field(status, name);
      page.append("- `").append(name).append("`: ").append(description(field));
      // What Refloat remembers there may change with any release.
      if (!name.equals("tracking") && !names(field).isEmpty()) {
        page.append(" Has ").append(outline(field)).append('.');
      }
      page.append('\n');
    }
  }

  private static String outline(JsonNode parent) {
    return names(parent).stream()
        .map(
            name ->
                names(field(parent, name)).isEmpty()
                    ? "`" + name + "`"
                    : "`" + name + "` (" + outline(field(parent, name)) + ")")
        .collect(joining(", "));
  }

  /** The fields that a user may set and that Refloat describes, or that have such fields. */
  private static List<String> names(JsonNode parent) {
    return fields(parent)
        .propertyStream()
        .filter(field -> field.getValue().has("description") || !names(field.getValue()).isEmpty())
        .filter(field -> !description(field.getValue()).startsWith("Always refused"))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static JsonNode fields(JsonNode parent) {
    return (isList(parent) ? parent.path("items") : parent).path("properties");
  }

  private static JsonNode field(JsonNode parent, String name) {
    return fields(parent).path(name);
  }

  private static boolean isList(JsonNode field) {
    return field.path("type").asText().equals("array");
  }

  private static boolean isRequired(JsonNode parent, String name) {
    return (isList(parent) ? parent.path("items") : parent)
        .path("required")
        .valueStream()
        .anyMatch(required -> required.asText().equals(name));
  }

  /** GitHub would take the text between two dollar signs for a formula. */
  private static String description(JsonNode field) {
    return field.path("description").asText().replaceAll("\\$\\w+", "`$0`");
  }
}
