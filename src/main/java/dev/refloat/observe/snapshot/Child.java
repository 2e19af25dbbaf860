package dev.refloat.observe.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.render.Immutables;
import dev.refloat.render.Manifest;
import dev.refloat.render.Selector;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** The native StatefulSet or Deployment under a resource's name, whoever owns it. */
public record Child(Kind kind, Meta meta, JsonNode object, Manifest lastApplied) {
  public static Child of(Kind kind, JsonNode object) {
    return new Child(kind, Meta.of(object), object, Manifest.lastApplied(kind, object));
  }

  public String uid() {
    return meta.uid();
  }

  public JsonNode spec() {
    return object.path("spec");
  }

  public Selector selector() {
    return new Selector(spec().path("selector"));
  }

  public int replicas() {
    return spec().path("replicas").asInt();
  }

  /** A number from the status. */
  public int count(String field) {
    return object.path("status").path(field).asInt();
  }

  public Optional<JsonNode> condition(String type) {
    return Json.items(object.at("/status/conditions")).stream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst();
  }

  /** Whether its controller has seen the latest spec, so that the status speaks of it. */
  public boolean observed() {
    return object.at("/status/observedGeneration").asLong() >= meta.generation();
  }

  public String currentRevision() {
    return object.at("/status/currentRevision").asText();
  }

  public String updateRevision() {
    return object.at("/status/updateRevision").asText();
  }

  public boolean parallel() {
    return Immutables.policy(spec()).equals("Parallel");
  }

  public boolean rollsByItself() {
    return spec().at("/updateStrategy/type").asText().equals("RollingUpdate");
  }

  /** Whether its controller would bring a new template to any pod. */
  public boolean spreadsTemplate() {
    return replicas() > 0
        && (kind == Kind.DEPLOYMENT
            ? !spec().path("paused").asBoolean()
            : rollsByItself() && partition() < replicas());
  }

  public int partition() {
    return spec().at("/updateStrategy/rollingUpdate/partition").asInt();
  }

  public int firstOrdinal() {
    return spec().at("/ordinals/start").asInt();
  }

  public Duration minReady() {
    return Duration.ofSeconds(spec().path("minReadySeconds").asInt());
  }

  /** By its own status alone. */
  public boolean countsAllAvailable() {
    return observed()
        && replicas() > 0
        && Stream.of("replicas", "updatedReplicas", "availableReplicas")
            .allMatch(field -> count(field) == replicas());
  }
}
