package dev.refloat.workload.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A change that was made to the child and not to its resource. It holds no value: one may be a
 * secret.
 *
 * @param managers the field managers that made it; none is on record for a field that was removed
 * @param fields such as {@code spec.template.spec.containers[app].image}
 */
public record ChildEdit(List<String> managers, List<String> fields) {
  /** Those of kubectl's commands that apply no manifest. */
  private static final Pattern BY_HAND =
      Pattern.compile("kubectl(-(set|edit|patch|rollout|scale))?");

  public static Optional<ChildEdit> kept(JsonNode child, Manifest asked) {
    Set<String> managers = new TreeSet<>();
    Set<String> fields = new TreeSet<>();
    for (JsonNode entry : Json.items(child.at("/metadata/managedFields"))) {
      String manager = entry.path("manager").asText();
      if (BY_HAND.matcher(manager).matches() && entry.path("operation").asText().equals("Update")) {
        unasked("spec", entry.at("/fieldsV1/f:spec"), asked.spec())
            .filter(field -> !field.endsWith(Restart.KEY))
            .forEach(
                field -> {
                  managers.add(manager);
                  fields.add(field);
                });
      }
    }
    return of(managers, fields);
  }

  /** The server's answer has its defaults, and the merge alone has none of the resource's news. */
  public static Optional<ChildEdit> undone(JsonNode child, Manifest asked, JsonNode written) {
    Set<String> fields = new TreeSet<>(differences(child, written));
    fields.retainAll(differences(child, Children.updated(child, asked, true)));
    Set<String> managers = new TreeSet<>();
    for (JsonNode entry : Json.items(child.at("/metadata/managedFields"))) {
      if (leaves("", entry.path("fieldsV1"))
          .anyMatch(
              owned ->
                  fields.stream()
                      .anyMatch(field -> within(owned, field) || within(field, owned)))) {
        managers.add(entry.path("manager").asText());
      }
    }
    managers.remove(Keys.FIELD_MANAGER);
    return of(managers, fields);
  }

  private static Optional<ChildEdit> of(Set<String> managers, Set<String> fields) {
    return Optional.of(new ChildEdit(List.copyOf(managers), List.copyOf(fields)))
        .filter(any -> !fields.isEmpty());
  }

  private static List<String> differences(JsonNode one, JsonNode other) {
    return TemplateChanges.between(settable(one), settable(other));
  }

  private static JsonNode settable(JsonNode child) {
    ObjectNode part = Json.copy(child).retain("metadata", "spec");
    part.withObjectProperty("metadata").retain("labels", "annotations");
    return part;
  }

  private static boolean within(String field, String parent) {
    return field.equals(parent) || field.startsWith(parent + ".") || field.startsWith(parent + "[");
  }

  /** The topmost of the managed fields that were not asked for. */
  private static Stream<String> unasked(String path, JsonNode managed, JsonNode asked) {
    return parts(managed)
        .flatMap(
            part -> {
              JsonNode inner = part.in(asked);
              // Others add to these too, so the key or the item is what counts.
              boolean shared =
                  ListKeys.keyed(part.name())
                      || Set.of("metadata", "labels", "annotations").contains(part.name());
              return inner.isMissingNode() && !shared
                  ? Stream.of(part.under(path))
                  : unasked(part.under(path), part.managed(), inner);
            });
  }

  private static Stream<String> leaves(String path, JsonNode managed) {
    return parts(managed)
        .flatMap(
            part ->
                part.managed().isEmpty()
                    ? Stream.of(part.under(path))
                    : leaves(part.under(path), part.managed()));
  }

  /** A field, or with a key an item of a list. */
  private record Part(String name, JsonNode key, JsonNode managed) {
    String under(String path) {
      return key.isObject() ? path + "[" + name + "]" : path.isEmpty() ? name : path + "." + name;
    }

    JsonNode in(JsonNode parent) {
      return !key.isObject()
          ? parent.path(name)
          : Json.items(parent).stream()
              .filter(
                  item ->
                      key.propertyStream()
                          .allMatch(
                              part ->
                                  !item.has(part.getKey())
                                      || part.getValue().equals(item.path(part.getKey()))))
              .findFirst()
              .orElse(MissingNode.getInstance());
    }
  }

  private static Stream<Part> parts(JsonNode managed) {
    return managed
        .propertyStream()
        .filter(field -> field.getKey().matches("(?s)[fk]:.*"))
        .map(
            field -> {
              String rest = field.getKey().substring(2);
              JsonNode key =
                  field.getKey().startsWith("k:")
                      ? Json.parseIfValid(rest)
                      : MissingNode.getInstance();
              return new Part(
                  key.isObject()
                      ? key.valueStream().map(JsonNode::asText).collect(joining("/"))
                      : rest,
                  key,
                  field.getValue());
            });
  }
}
