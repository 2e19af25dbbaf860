package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An autoscaler, and the workload that it targets.
 *
 * @param ofResource whether it targets Refloat's resource, and not the native object
 */
public record Autoscaler(
    Type type, String namespace, String name, Kind kind, String workload, boolean ofResource) {
  // Older charts still name the second.
  private static final Set<String> NATIVE_GROUPS = Set.of("apps", "extensions", "");

  /** The kinds of autoscaler, spelt as in manifests. */
  public enum Type {
    HorizontalPodAutoscaler("autoscaling/v2", "/spec/scaleTargetRef"),
    VerticalPodAutoscaler("autoscaling.k8s.io/v1", "/spec/targetRef"),
    ScaledObject("keda.sh/v1alpha1", "/spec/scaleTargetRef");

    private final String apiVersion;
    private final String target;

    Type(String apiVersion, String target) {
      this.apiVersion = apiVersion;
      this.target = target;
    }

    public String apiVersion() {
      return apiVersion;
    }

    /** The JSON pointer to the reference to its workload. */
    public String target() {
      return target;
    }
  }

  /**
   * Empty unless the manifest is an autoscaler of a StatefulSet, a Deployment or their resource.
   */
  public static Optional<Autoscaler> of(JsonNode object) {
    return Stream.of(Type.values())
        .filter(
            type ->
                type.name().equals(object.path("kind").asText())
                    && group(type.apiVersion).equals(group(object.path("apiVersion").asText(""))))
        .findFirst()
        .flatMap(type -> of(type, object));
  }

  /** For an item of a list, which may not name its own kind. */
  public static Optional<Autoscaler> of(Type type, JsonNode object) {
    JsonNode reference = object.at(type.target);
    String group = group(reference.path("apiVersion").asText(""));
    boolean ofResource = group.equals(Kind.GROUP);
    String named =
        reference
            .path("kind")
            .asText(type == Type.ScaledObject ? Kind.DEPLOYMENT.nativeKind() : "");
    return Stream.of(Kind.values())
        .filter(
            kind ->
                reference.isObject()
                    && (ofResource
                        ? kind.managedKind().equals(named)
                        : NATIVE_GROUPS.contains(group) && kind.nativeKind().equals(named)))
        .findFirst()
        .map(
            kind ->
                new Autoscaler(
                    type,
                    object.at("/metadata/namespace").asText(""),
                    object.at("/metadata/name").asText(),
                    kind,
                    reference.path("name").asText(),
                    ofResource));
  }

  private static String group(String apiVersion) {
    return apiVersion.replaceFirst("/.*", "");
  }

  public boolean vertical() {
    return type == Type.VerticalPodAutoscaler;
  }

  public boolean scalesChild() {
    return !ofResource && !vertical();
  }

  public String title() {
    return type + " " + name;
  }
}
