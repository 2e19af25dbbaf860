package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools that delete an object once it has left their manifests. */
public enum Tool {
  FLUX("Flux"),
  ARGO_CD("Argo CD"),
  HELM("Helm");

  final String title;

  Tool(String title) {
    this.title = title;
  }

  public static Optional<String> titleOfApplier(JsonNode object) {
    return applying(object).map(tool -> tool.title);
  }

  static Optional<Tool> applying(JsonNode object) {
    Meta meta = Meta.of(object);
    if (meta.labels().containsKey("kustomize.toolkit.fluxcd.io/name")
        || meta.labels().containsKey("helm.toolkit.fluxcd.io/name")) {
      return Optional.of(FLUX);
    }
    // Its tracking label may be any, but its field manager tells.
    if (meta.annotations().containsKey(Keys.ARGO_TRACKING_ID)
        || meta.labels().containsKey(Keys.ARGO_INSTANCE)
        || Json.items(object.at("/metadata/managedFields")).stream()
            .anyMatch(entry -> entry.path("manager").asText().startsWith("argocd"))) {
      return Optional.of(ARGO_CD);
    }
    return meta.annotation(Keys.HELM_RELEASE).map(release -> HELM);
  }

  /** The guards that the object lacks. Those of all tools, since overlooking one costs the pods. */
  static ObjectNode missingGuards(Meta object) {
    ObjectNode guards =
        Json.object()
            .put("helm.sh/resource-policy", "keep")
            .put("kustomize.toolkit.fluxcd.io/prune", "disabled")
            .put(Keys.ARGO_SYNC_OPTIONS, syncOptions(object));
    object
        .annotations()
        .forEach(
            (key, value) -> {
              if (value.equals(guards.path(key).textValue())) {
                guards.remove(key);
              }
            });
    return guards;
  }

  /** Argo CD's other options stay. */
  static String commandToRemoveGuards(Kind kind, Meta object) {
    String others = otherSyncOptions(object).collect(Collectors.joining(","));
    return "kubectl -n %s annotate %s/%s --overwrite helm.sh/resource-policy- kustomize.toolkit.fluxcd.io/prune- %s- %s"
        .formatted(
            object.namespace(),
            kind.nativeKind().toLowerCase(Locale.ROOT),
            object.name(),
            Keys.ARGO_COMPARE_OPTIONS,
            Keys.ARGO_SYNC_OPTIONS
                + (others.isEmpty() ? "-" : "='" + others.replace("'", "'\\''") + "'"));
  }

  private static String syncOptions(Meta object) {
    return Stream.concat(Stream.of("Prune=false", "Delete=false"), otherSyncOptions(object))
        .collect(Collectors.joining(","));
  }

  private static Stream<String> otherSyncOptions(Meta object) {
    return Stream.of(object.annotation(Keys.ARGO_SYNC_OPTIONS).orElse("").split(",", -1))
        .map(String::strip)
        .filter(option -> !option.isEmpty() && !option.matches("(Prune|Delete)=.*"));
  }
}
