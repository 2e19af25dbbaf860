package dev.refloat.cli.inspect;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.cli.preview.ChangePreview;
import dev.refloat.cli.preview.ChangePreviewer;
import dev.refloat.core.read.PreviewsConfig;
import dev.refloat.core.read.Rights;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Brings the ConfigMaps of {@code rollout.configMaps} into a plan: those in the files, and else the
 * live ones.
 *
 * @param alongside all objects of the files, as {@link #placed} returns them
 */
public record ConfigPlan(Api api, List<JsonNode> alongside) {

  /** The objects, with that namespace in each ConfigMap that has none. */
  public static List<JsonNode> placed(List<JsonNode> objects, String namespace) {
    return objects.stream()
        .map(
            object -> {
              if (!isConfigMap(object) || !object.at("/metadata/namespace").asText("").isEmpty()) {
                return object;
              }
              ObjectNode placed = Json.copy(object);
              placed.withObjectProperty("metadata").put("namespace", namespace);
              return placed;
            })
        .toList();
  }

  /** The live resources that list a ConfigMap of the files. */
  public List<Workload> readers() {
    return configMaps()
        .map(map -> Meta.of(map).namespace())
        .distinct()
        .flatMap(
            namespace -> {
              Set<String> names = byName(namespace).keySet();
              return resourcesIn(namespace)
                  .filter(
                      workload ->
                          workload.options().rollout().configMaps().stream()
                              .anyMatch(names::contains));
            })
        .toList();
  }

  /** The function previews a resource whose status names the copies that it would get. */
  ChangePreview of(Kind kind, JsonNode resource, Function<JsonNode, ChangePreview> preview) {
    Workload workload = Workload.of(kind, resource);
    Optional<PreviewsConfig> feature = Features.ALL.one(PreviewsConfig.class);
    if (feature.isEmpty()
        || workload.options().rollout().configMaps().isEmpty()
        || workload.options().problem().isPresent()) {
      return preview.apply(resource);
    }
    PreviewsConfig.Outlook outlook =
        feature.get().outlook(api, workload, byName(workload.meta().namespace()));
    if (outlook.hold().isPresent()) {
      return ChangePreview.nothing(
          ChangePreview.Outcome.held, ChangePreviewer.why(outlook.hold().get()));
    }
    ObjectNode supposed = Json.copy(resource);
    supposed.withObject("/status/tracking/config").set("copies", Json.tree(outlook.copies()));
    return preview.apply(supposed).startingWith(outlook.lines()).adding(outlook.warnings());
  }

  /** Files often hold ConfigMaps of namespaces in which the user has no business with Refloat. */
  private Stream<Workload> resourcesIn(String namespace) {
    return Rights.ifAllowed(() -> Resources.in(api, namespace)).orElse(List.of()).stream();
  }

  private Map<String, JsonNode> byName(String namespace) {
    return configMaps()
        .filter(map -> Meta.of(map).namespace().equals(namespace))
        .collect(toMap(map -> Meta.of(map).name(), map -> map, (first, last) -> last));
  }

  private Stream<JsonNode> configMaps() {
    return alongside.stream().filter(ConfigPlan::isConfigMap);
  }

  private static boolean isConfigMap(JsonNode object) {
    return object.path("apiVersion").asText().equals("v1")
        && object.path("kind").asText().equals("ConfigMap")
        && object.at("/metadata/name").isTextual();
  }
}
