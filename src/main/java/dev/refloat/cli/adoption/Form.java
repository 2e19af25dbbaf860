package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import java.util.Optional;
import java.util.stream.Stream;

/** The two ways to write a workload. */
public enum Form {
  NATIVE("apps/v1"),
  MANAGED(Kind.API_VERSION);

  private final String apiVersion;

  Form(String apiVersion) {
    this.apiVersion = apiVersion;
  }

  /** Empty for what is no workload of this form, and for Helm's hooks and tests. */
  public Optional<Kind> kindOf(JsonNode object) {
    return object.path("apiVersion").asText().equals(apiVersion) && !isHook(object)
        ? kindNamed(object.path("kind").asText())
        : Optional.empty();
  }

  /** Whether it looks meant for a workload of this form, and is none. */
  boolean nearlyFits(JsonNode object) {
    String groups = this == NATIVE ? "(apps|extensions)" : Kind.GROUP;
    String kind = object.path("kind").asText().replaceAll("\\W", "");
    return kindOf(object).isEmpty()
        && !isHook(object)
        && object.path("apiVersion").asText().matches("(?i)" + groups + "/.*")
        && Stream.of(Kind.values()).map(this::nameOf).anyMatch(kind::equalsIgnoreCase);
  }

  /** Helm creates, awaits and deletes these by rules of its own. */
  static boolean isHook(JsonNode object) {
    return object.at("/metadata/annotations").has("helm.sh/hook");
  }

  Optional<Kind> kindNamed(String name) {
    return Stream.of(Kind.values()).filter(kind -> nameOf(kind).equals(name)).findFirst();
  }

  /** Gives an object, or a reference to one, this form's type. */
  void stamp(ObjectNode typed, Kind kind) {
    typed.put("apiVersion", apiVersion).put("kind", nameOf(kind));
  }

  private String nameOf(Kind kind) {
    return this == NATIVE ? kind.nativeKind() : kind.managedKind();
  }
}
