package dev.refloat.workload.render;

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

/**
 * A claim template. Its labels are kept out of the immutable child and on the claims themselves.
 */
public record ClaimTemplate(JsonNode node) {
  /** Chooses the storage class, so the server lets nobody change it on a claim. */
  public static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

  private static final List<String> VERSION_KEYS =
      List.of("chart", "helm.sh/chart", "version", "app.kubernetes.io/version");

  public static List<ClaimTemplate> allOf(JsonNode setSpec) {
    return Json.items(setSpec.path("volumeClaimTemplates")).stream()
        .map(ClaimTemplate::new)
        .toList();
  }

  public static List<String> names(List<ClaimTemplate> templates) {
    return templates.stream().map(ClaimTemplate::name).toList();
  }

  public static Optional<ClaimTemplate> named(List<ClaimTemplate> templates, String name) {
    return templates.stream().filter(template -> template.name().equals(name)).findFirst();
  }

  static void removeVersionLabels(JsonNode template) {
    if (template.at("/metadata/labels") instanceof ObjectNode labels) {
      labels.remove(VERSION_KEYS);
    }
  }

  public String name() {
    return node.path("metadata").path("name").asText();
  }

  /** The name of the claim that it gives that pod. */
  public String claimOf(String pod) {
    return name() + "-" + pod;
  }

  /**
   * The other sets that could name the same claims as this template of that set, each with its
   * template.
   */
  public Map<String, String> namesakes(String set) {
    String prefix = claimOf(set);
    Map<String, String> others = new TreeMap<>();
    for (int dash = prefix.indexOf('-'); dash >= 0; dash = prefix.indexOf('-', dash + 1)) {
      others.put(prefix.substring(dash + 1), prefix.substring(0, dash));
    }
    others.keySet().removeAll(List.of(set, ""));
    return others;
  }

  public ClaimSpec spec() {
    return new ClaimSpec(node.path("spec"));
  }

  /** Empty if it leaves that to the cluster. */
  public Optional<String> storageClass() {
    return Optional.of(classAnnotation())
        .filter(name -> !name.isEmpty())
        .or(() -> Optional.ofNullable(node.at("/spec/storageClassName").textValue()));
  }

  public List<String> versionLabels() {
    return VERSION_KEYS.stream().filter(node.at("/metadata/labels")::has).toList();
  }

  public String classAnnotation() {
    return node.at("/metadata/annotations").path(CLASS_ANNOTATION).asText();
  }

  /**
   * What gives a claim this template's labels and annotations; empty if it has them.
   *
   * @param born the child's own template, whose keys the claim was created with
   */
  public Optional<MetadataChange> changeOf(Meta claim, ClaimTemplate born, Selector selector) {
    JsonNode noted = Json.parseIfValid(claim.annotation(Keys.CLAIM_KEYS).orElse(""));
    MetadataChange change = new MetadataChange(new TreeMap<>(), new TreeMap<>());
    ObjectNode keys = Json.object();
    for (String part : List.of("labels", "annotations")) {
      boolean labels = part.equals("labels");
      Set<String> fixed =
          labels ? selector.matchLabels().keySet() : Set.of(CLASS_ANNOTATION, Keys.CLAIM_KEYS);
      Map<String, String> live = labels ? claim.labels() : claim.annotations();
      Map<String, Optional<String>> changes = labels ? change.labels() : change.annotations();
      Map<String, String> entries = new TreeMap<>(Json.strings(node.path("metadata").path(part)));
      entries.keySet().removeAll(fixed);
      entries.keySet().forEach(keys.withArrayProperty(part)::add);
      List<String> formerlyOurs =
          noted.isObject()
              ? Json.items(noted.path(part)).stream().map(JsonNode::asText).toList()
              : Json.keys(born.node.path("metadata").path(part));
      for (String key : formerlyOurs) {
        if (live.containsKey(key) && !entries.containsKey(key) && !fixed.contains(key)) {
          changes.put(key, Optional.empty());
        }
      }
      entries.forEach(
          (key, value) -> {
            if (!value.equals(live.get(key))) {
              changes.put(key, Optional.of(value));
            }
          });
    }
    if (change.labels().isEmpty() && change.annotations().isEmpty()) {
      return Optional.empty();
    }
    change.annotations().put(Keys.CLAIM_KEYS, Optional.of(Json.write(keys)));
    return Optional.of(change);
  }
}
