package dev.refloat.soak.watcher;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * One generation of a spec, a resource's or a child's.
 *
 * @param replicas the last count that was asked for, if this spec has none
 */
record Wish(long generation, JsonNode spec, int replicas, Shape shape) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Wish of(JsonNode object, int replicasIfUnset) {
    JsonNode spec = withOwnStrategy(object);
    return new Wish(
        object.at("/metadata/generation").asLong(),
        spec,
        spec.path("replicas").asInt(replicasIfUnset),
        Shape.ofSpec(spec));
  }

  /** A closed child has the gate's strategy, and its own in the note of what was asked for. */
  private static JsonNode withOwnStrategy(JsonNode object) {
    JsonNode notes = object.at("/metadata/annotations");
    if (!notes.has("refloat.dev/gate")) {
      return object.path("spec");
    }
    try {
      JsonNode asked = JSON.readTree(notes.path("refloat.dev/applied").asText());
      return object
          .path("spec")
          .<ObjectNode>deepCopy()
          .set("updateStrategy", asked.at("/spec/updateStrategy"));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private JsonNode strategy() {
    return spec.has("updateStrategy") ? spec.path("updateStrategy") : spec.path("strategy");
  }

  String strategyType() {
    return strategy().path("type").asText("RollingUpdate");
  }

  int partition() {
    return strategy().at("/rollingUpdate/partition").asInt();
  }

  /** Whether a rollout reaches that pod of a set. */
  boolean rolls(int ordinal) {
    return (strategyType().equals("RollingUpdate") || spec.has("rollout"))
        && ordinal >= partition();
  }

  boolean parallel() {
    return spec.path("podManagementPolicy").asText().equals("Parallel");
  }

  /** A soak gives whole numbers only, and always gives one to a rolling Deployment. */
  int maxUnavailable() {
    return strategyType().equals("Recreate")
        ? replicas
        : strategy().at("/rollingUpdate/maxUnavailable").asInt(1);
  }

  JsonNode selector() {
    return spec.at("/selector/matchLabels");
  }

  /** Such a spec must be held, and so is no cause to replace a pod. */
  boolean refused() {
    return shape.podRefused() || shape.specRefused();
  }

  /** The template of the claim that every set starts with. */
  JsonNode dataClaim() {
    return spec.path("volumeClaimTemplates")
        .valueStream()
        .filter(template -> template.at("/metadata/name").asText().equals("data"))
        .findFirst()
        .orElse(spec.path("no such claim"));
  }

  /** What a child has in common with the resource that it serves. */
  List<Object> essence() {
    JsonNode claim = dataClaim().path("spec");
    return List.of(
        shape,
        replicas,
        strategyType(),
        partition(),
        parallel(),
        selector(),
        claim.at("/resources/requests/storage").asText(),
        claim.path("storageClassName").asText(),
        claim.path("accessModes"));
  }
}
