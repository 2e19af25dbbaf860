package dev.refloat.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Keeps a claim template's labels out of the immutable child and on the claims themselves. */
public final class ClaimTemplates {
  /** Chooses the storage class, so the server lets nobody change it on a claim. */
  public static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  private static final List<String> VERSION_KEYS =
      List.of("chart", "helm.sh/chart", "version", "app.kubernetes.io/version");

  private ClaimTemplates() {}

  static void removeVersionLabels(JsonNode template) {
    if (template.at("/metadata/labels") instanceof ObjectNode labels) {
      labels.remove(VERSION_KEYS);
    }
  }

  public static List<String> versionLabels(JsonNode template) {
    return VERSION_KEYS.stream().filter(template.at("/metadata/labels")::has).toList();
  }

  public static String name(JsonNode template) {
    return template.at("/metadata/name").asText();
  }

  public static List<String> names(JsonNode setSpec) {
    return Json.items(setSpec.path("volumeClaimTemplates")).stream()
        .map(ClaimTemplates::name)
        .toList();
  }

  public static Optional<JsonNode> named(JsonNode templates, String name) {
    return Json.items(templates).stream()
        .filter(template -> name(template).equals(name))
        .findFirst();
  }

  /**
   * The merge patch that gives a claim its template's labels and annotations; empty if it has them.
   *
   * @param born the child's own template, whose keys the claim was created with
   */
  public static Optional<JsonNode> patch(
      Meta claim, JsonNode wanted, JsonNode born, Selector selector) {
    JsonNode noted = Json.parseIfValid(claim.annotation(Keys.CLAIM_KEYS).orElse(""));
    ObjectNode changes = Json.object();
    ObjectNode keys = Json.object();
    for (String part : List.of("labels", "annotations")) {
      boolean labels = part.equals("labels");
      Set<String> fixed =
          labels ? selector.matchLabels().keySet() : Set.of(CLASS_ANNOTATION, Keys.CLAIM_KEYS);
      Map<String, String> live = labels ? claim.labels() : claim.annotations();
      Map<String, String> entries = new TreeMap<>(Json.strings(wanted.path("metadata").path(part)));
      entries.keySet().removeAll(fixed);
      entries.keySet().forEach(keys.withArrayProperty(part)::add);

      List<String> formerlyOurs =
          noted.isObject()
              ? Json.items(noted.path(part)).stream().map(JsonNode::asText).toList()
              : Json.keys(born.path("metadata").path(part));
      for (String key : formerlyOurs) {
        if (live.containsKey(key) && !entries.containsKey(key) && !fixed.contains(key)) {
          changes.withObjectProperty(part).putNull(key);
        }
      }
      entries.forEach(
          (key, value) -> {
            if (!value.equals(live.get(key))) {
              changes.withObjectProperty(part).put(key, value);
            }
          });
    }
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    changes.withObjectProperty("annotations").put(Keys.CLAIM_KEYS, Json.write(keys));
    return Optional.of(changes);
  }
}
