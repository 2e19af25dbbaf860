package dev.refloat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What Refloat needs of any object's metadata. */
public record Meta(
    String namespace,
    String name,
    String uid,
    String resourceVersion,
    long generation,
    Optional<String> creationTimestamp,
    Optional<Instant> deletion,
    Map<String, String> labels,
    Map<String, String> annotations,
    List<Owner> owners,
    List<String> finalizers) {

  /** An owner reference. */
  public record Owner(String kind, String name, String uid, boolean controller) {}

  public static Meta of(JsonNode object) {
    JsonNode meta = object.path("metadata");
    return new Meta(
        meta.path("namespace").asText(),
        meta.path("name").asText(),
        meta.path("uid").asText(),
        meta.path("resourceVersion").asText(),
        meta.path("generation").asLong(),
        Optional.ofNullable(meta.path("creationTimestamp").textValue()),
        time(meta.path("deletionTimestamp")),
        Json.strings(meta.path("labels")),
        Json.strings(meta.path("annotations")),
        Json.items(meta.path("ownerReferences")).stream().map(Meta::owner).toList(),
        Json.items(meta.path("finalizers")).stream().map(JsonNode::asText).toList());
  }

  public static Optional<Instant> time(JsonNode timestamp) {
    return Optional.ofNullable(timestamp.textValue()).map(Instant::parse);
  }

  private static Owner owner(JsonNode reference) {
    return new Owner(
        reference.path("kind").asText(),
        reference.path("name").asText(),
        reference.path("uid").asText(),
        reference.path("controller").asBoolean());
  }

  /** Seldom asked for, and dearer to parse than all the rest. */
  public Instant created() {
    return creationTimestamp.map(Instant::parse).orElse(Instant.EPOCH);
  }

  public boolean deleting() {
    return deletion.isPresent();
  }

  public Optional<Owner> controller() {
    return owners.stream().filter(Owner::controller).findFirst();
  }

  public boolean controlledBy(String ownerUid) {
    return controller().filter(owner -> owner.uid().equals(ownerUid)).isPresent();
  }

  public boolean ownedBy(String ownerUid) {
    return owners.stream().anyMatch(owner -> owner.uid().equals(ownerUid));
  }

  public Optional<String> annotation(String key) {
    return Optional.ofNullable(annotations.get(key));
  }

  public boolean flagged(String annotation) {
    return "true".equalsIgnoreCase(annotations.get(annotation));
  }
}
