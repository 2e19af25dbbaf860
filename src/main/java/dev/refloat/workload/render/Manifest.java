package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What Refloat asks for: a child's labels, annotations and spec. The last one asked for is kept on
 * the child, and is what tells Refloat's fields from those of others.
 */
public record Manifest(Kind kind, JsonNode content) {
  private static final List<String> OWNERSHIP_KEYS =
      List.of(Keys.RESOURCE_UID, Keys.ARGO_SYNC_OPTIONS, Keys.ARGO_COMPARE_OPTIONS);

  /** What was last asked for of this child: by Refloat, or else by whoever applied it before. */
  public static Manifest lastApplied(Kind kind, JsonNode child) {
    JsonNode noted =
        Json.parseIfValid(child.at("/metadata/annotations").path(Keys.APPLIED).asText());
    return noted.path("spec").isObject()
        ? new Manifest(kind, noted)
        : new Manifest(kind, Inheritance.of(child)).withImmutablesOf(new Manifest(kind, child));
  }

  public JsonNode spec() {
    return content.path("spec");
  }

  public PodTemplate template() {
    return new PodTemplate(spec().path("template"));
  }

  public List<ClaimTemplate> claimTemplates() {
    return ClaimTemplate.allOf(spec());
  }

  public UpdateStrategy strategy() {
    return UpdateStrategy.of(spec());
  }

  public int firstOrdinal() {
    return spec().at("/ordinals/start").asInt();
  }

  /** All that decides which pods and claims a scale-down takes. */
  public List<String> scaleDownTerms() {
    JsonNode retention = spec().path("persistentVolumeClaimRetentionPolicy");
    return List.of(
        retention.path("whenScaled").asText("Retain"),
        retention.path("whenDeleted").asText("Retain"),
        Integer.toString(firstOrdinal()));
  }

  public OptionalInt replicas() {
    return spec().has("replicas")
        ? OptionalInt.of(spec().path("replicas").asInt())
        : OptionalInt.empty();
  }

  public String digest() {
    return Json.digest(content);
  }

  /** Of all that a pod is replaced for. Stored in the note of an abort. */
  public String digestOfPods() {
    return Json.digest(Json.copy(spec()).retain("template", "serviceName", "volumeClaimTemplates"));
  }

  /** With one field of the spec replaced; a missing value removes it. */
  public Manifest with(String field, JsonNode value) {
    ObjectNode changed = Json.copy(content);
    Json.assign(changed.withObjectProperty("spec"), field, value);
    return new Manifest(kind, changed);
  }

  public Manifest with(PodTemplate template) {
    return with("template", template.node());
  }

  public Manifest withMetadataOf(Manifest other) {
    return new Manifest(kind, Json.copy(content).set("metadata", other.content.path("metadata")));
  }

  public Selector selector() {
    return new Selector(spec().path("selector"));
  }

  public Manifest withReplicas(int replicas) {
    return with("replicas", Json.object().numberNode(replicas));
  }

  public Manifest withReplicasOf(Manifest other) {
    return with("replicas", other.spec().path("replicas"));
  }

  /** With all that decides which pods and claims a scale-down takes. */
  public Manifest withScaleOf(Manifest other) {
    Manifest result = withReplicasOf(other);
    for (String field : List.of("ordinals", "persistentVolumeClaimRetentionPolicy")) {
      result = result.with(field, other.spec().path(field));
    }
    return result;
  }

  /** With each retention policy of Delete turned to Retain, where the other has that. */
  public Manifest retainingClaimsAs(Manifest other) {
    String field = "persistentVolumeClaimRetentionPolicy";
    Manifest result = this;
    for (String when : List.of("whenDeleted", "whenScaled")) {
      if (spec().path(field).path(when).asText().equals("Delete")
          && !other.spec().path(field).path(when).asText().equals("Delete")) {
        result = result.with(field, Json.copy(result.spec().path(field)).put(when, "Retain"));
      }
    }
    return result;
  }

  /** Whether the specs are the same but for their replicas. */
  public boolean sameButForReplicas(Manifest other) {
    return withReplicasOf(other).spec().equals(other.spec());
  }

  public Manifest withImmutablesOf(Manifest other) {
    Manifest result = this;
    for (String field : Immutables.fields(kind)) {
      result = result.with(field, other.spec().path(field));
    }
    return result;
  }

  /** The annotations that say whose the child is and who may prune it. */
  public Map<String, String> ownershipMarks() {
    return Json.strings(Json.copy(content.at("/metadata/annotations")).retain(OWNERSHIP_KEYS));
  }

  /** All that can be updated in place, less the pod template. */
  JsonNode settings() {
    ObjectNode settings = Json.copy(content);
    settings.withObjectProperty("spec").remove(Immutables.fields(kind)).remove("template");
    return settings;
  }
}
