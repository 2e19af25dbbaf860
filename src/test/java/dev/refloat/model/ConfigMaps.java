package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.List;

/**
 * The ConfigMap settings as its user edits it, and what a pod makes of the ConfigMaps that it
 * names.
 */
public record ConfigMaps(Store store) {
  public static final String SOURCE = "settings";

  /** A pod that reads this MODE crashes. */
  public static final String BAD = "bad";

  /** Has the pods read the ConfigMap, through copies. */
  public static Spec reading(Spec spec) {
    return spec.container("envFrom: [{configMapRef: {name: %s}}]".formatted(SOURCE))
        .rollout("configMaps: [%s]".formatted(SOURCE));
  }

  public void set(String mode) {
    set(SOURCE, mode);
  }

  public void set(String name, String mode) {
    ObjectNode map =
        store
            .get(ApiType.CONFIG_MAP, name)
            .map(ObjectNode::deepCopy)
            .orElseGet(() -> Store.object("v1", "ConfigMap", name));
    map.putObject("data").put("MODE", mode);
    store.put(map);
  }

  public void delete(String name) {
    store.get(ApiType.CONFIG_MAP, name).ifPresent(store::remove);
  }

  /** The names of all that have Refloat's label. */
  public List<String> copies() {
    return store.all(ApiType.CONFIG_MAP).stream()
        .filter(map -> map.at("/metadata/labels").has("refloat.dev/config-of"))
        .map(Fields::name)
        .toList();
  }

  /** Empty if it names no ConfigMap that has a MODE. */
  public String modeOf(JsonNode podOrTemplate) {
    return namedBy(podOrTemplate).stream()
        .flatMap(name -> store.get(ApiType.CONFIG_MAP, name).stream())
        .map(map -> map.at("/data/MODE").asText())
        .findFirst()
        .orElse("");
  }

  /** The image whose behaviour the pod shows. */
  String actsAs(JsonNode pod) {
    if (namedBy(pod).stream().anyMatch(name -> store.get(ApiType.CONFIG_MAP, name).isEmpty())) {
      return Spec.UNPULLABLE;
    }
    return modeOf(pod).equals(BAD) ? Spec.CRASHING : Fields.image(pod);
  }

  /** Anywhere in the object, but not in the JSON of an annotation. */
  public static List<String> namedBy(JsonNode object) {
    return object.findValues("configMapRef").stream()
        .map(reference -> reference.path("name").asText())
        .toList();
  }

  /** As the controllers do under a revisionHistoryLimit of 0. */
  public void pruneHistory() {
    for (Kind kind : Kind.values()) {
      store
          .get(ApiType.child(kind), "db")
          .filter(
              child ->
                  child.at("/status/observedGeneration").equals(child.at("/metadata/generation"))
                      && !child.at("/spec/paused").asBoolean())
          .ifPresent(
              child ->
                  store.all(ApiType.history(kind)).stream()
                      .filter(
                          revision ->
                              Fields.controller(revision).equals(Fields.uid(child))
                                  && !isLive(revision, child))
                      .forEach(store::remove));
    }
  }

  private boolean isLive(JsonNode revision, JsonNode child) {
    String name = Fields.name(revision);
    if (revision.has("data")) {
      return child.path("status").valueStream().anyMatch(value -> value.asText().equals(name))
          || store.pods().stream().anyMatch(pod -> Fields.revision(pod).equals(name));
    }
    return Fields.replicas(revision) > 0
        || revision.at("/spec/template/spec").equals(child.at("/spec/template/spec"))
        || store.pods().stream()
            .anyMatch(pod -> Fields.controller(pod).equals(Fields.uid(revision)));
  }
}
