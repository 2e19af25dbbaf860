package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Builds whole native objects from a manifest, ready to be sent. The arguments are never changed.
 */
public final class Children {
  private static final String RETENTION = "/spec/persistentVolumeClaimRetentionPolicy";

  private Children() {}

  public static ObjectNode fresh(Meta resource, Manifest wanted, int replicas) {
    ObjectNode child = Json.copy(wanted.content());
    child.put("apiVersion", "apps/v1").put("kind", wanted.kind().nativeKind());
    child
        .withObjectProperty("metadata")
        .put("namespace", resource.namespace())
        .put("name", resource.name());
    child.withObjectProperty("spec").put("replicas", replicas);
    child.at("/spec/volumeClaimTemplates").forEach(ClaimTemplate::removeVersionLabels);
    return noting(child, wanted);
  }

  /**
   * The live child with the wanted mutable fields. Its template is left exactly as it is unless the
   * wanted one changed or {@code restoreTemplate} says so, since any difference restarts pods. A
   * closed child stays closed.
   */
  public static ObjectNode updated(JsonNode live, Manifest wanted, boolean restoreTemplate) {
    Manifest last = Manifest.lastApplied(wanted.kind(), live);
    ObjectNode child = Json.copy(Merge.of(live, last.settings(), wanted.settings()));
    ObjectNode spec = child.withObjectProperty("spec");
    if (restoreTemplate || !wanted.template().equals(last.template())) {
      spec.set(
          "template",
          Restart.kept(
              Merge.of(spec.path("template"), last.template().node(), wanted.template().node()),
              spec.path("template"),
              last.template().node()));
    }
    if (wanted.replicas().isEmpty()) {
      Json.assign(spec, "replicas", live.at("/spec/replicas"));
    }
    for (String field : List.of("strategy", "updateStrategy")) {
      if (spec.path(field) instanceof ObjectNode strategy
          && !strategy.path("type").asText().equals("RollingUpdate")) {
        strategy.remove("rollingUpdate");
      }
    }
    if (ClosedChild.isClosed(live)) {
      String field = ClosedChild.field(wanted.kind());
      Json.assign(spec, field, live.path("spec").path(field));
    }
    child.remove("status");
    child.withObjectProperty("metadata").remove("managedFields");
    return noting(child, wanted);
  }

  /**
   * The child as it must be sent to create it again: all that anybody wrote, none of its identity.
   */
  public static ObjectNode reborn(JsonNode child) {
    ObjectNode reborn = Json.copy(child).retain("apiVersion", "kind", "metadata", "spec");
    reborn
        .withObjectProperty("metadata")
        .retain("namespace", "name", "labels", "annotations", "ownerReferences", "finalizers");
    return reborn;
  }

  /** With the wanted values of those immutable fields. */
  public static ObjectNode withFields(JsonNode child, Manifest wanted, List<String> fields) {
    ObjectNode changed = Json.copy(child);
    fields.forEach(
        field -> Json.assign(changed.withObjectProperty("spec"), field, wanted.spec().path(field)));
    if (fields.contains("volumeClaimTemplates")) {
      changed.at("/spec/volumeClaimTemplates").forEach(ClaimTemplate::removeVersionLabels);
    }
    return changed;
  }

  /**
   * A fresh child whose template keeps what others had added to its predecessor's, so that the pods
   * which that one left are on its revision.
   */
  public static ObjectNode succeeding(JsonNode fresh, JsonNode oldTemplate, Manifest oldManifest) {
    JsonNode asked = oldManifest.template().node();
    ObjectNode child = Json.copy(fresh);
    JsonNode wanted = fresh.at("/spec/template");
    if (asked.isMissingNode()) {
      // With no word of what was asked for then, only the marks of a restart are surely others'.
      oldTemplate
          .at("/metadata/annotations")
          .forEachEntry(
              (key, value) -> {
                if (key.equals(Restart.KEY) || key.startsWith("reloader.stakater.com/")) {
                  child.withObject("/spec/template/metadata/annotations").putIfAbsent(key, value);
                }
              });
      return child;
    }
    child
        .withObjectProperty("spec")
        .set("template", wanted.equals(asked) ? oldTemplate : Merge.of(oldTemplate, asked, wanted));
    return child;
  }

  /**
   * With the resource as its controller, or with no resource among its owners. Other owners stay.
   */
  public static ObjectNode ownedBy(JsonNode child, Optional<ResourceOwner> resource) {
    List<JsonNode> owners = new ArrayList<>(Json.items(child.at("/metadata/ownerReferences")));
    owners.removeIf(owner -> owner.path("apiVersion").asText().startsWith(Kind.GROUP + "/"));
    resource.map(ResourceOwner::reference).ifPresent(owners::add);
    ObjectNode owned = Json.copy(child);
    Json.assign(
        owned.withObjectProperty("metadata"),
        "ownerReferences",
        owners.isEmpty() ? MissingNode.getInstance() : Json.array(owners));
    return owned;
  }

  public static ObjectNode annotated(JsonNode child, String key, String value) {
    ObjectNode annotated = Json.copy(child);
    annotated.withObject("/metadata/annotations").put(key, value);
    return annotated;
  }

  public static ObjectNode withoutAnnotation(JsonNode child, String key) {
    ObjectNode plain = Json.copy(child);
    plain.withObject("/metadata/annotations").remove(key);
    return plain;
  }

  public static boolean deletesClaims(JsonNode child) {
    return child.at(RETENTION + "/whenDeleted").asText().equals("Delete");
  }

  public static ObjectNode withWhenDeleted(JsonNode child, String policy) {
    ObjectNode changed = Json.copy(child);
    changed.withObject(RETENTION).put("whenDeleted", policy);
    return changed;
  }

  /**
   * A set that gives its controller the revision in force and rolls nothing. A new set knows only
   * its own template, so without this a pod below the partition would return on the new one.
   *
   * @param replicas the pods that had that revision. It must be given no other, and it creates no
   *     other.
   */
  public static ObjectNode interim(JsonNode set, JsonNode templateInForce, int replicas) {
    ObjectNode interim = Json.copy(set);
    ObjectNode spec = interim.withObjectProperty("spec");
    spec.put("replicas", replicas).set("template", templateInForce);
    if (spec.at("/persistentVolumeClaimRetentionPolicy/whenScaled").asText().equals("Delete")) {
      // In case it meets the other pods after all, as in a restore from a backup of this moment.
      spec.withObjectProperty("persistentVolumeClaimRetentionPolicy").put("whenScaled", "Retain");
    }
    // A partition needs RollingUpdate, even if the resource asks for OnDelete.
    spec.withObject("/updateStrategy").put("type", "RollingUpdate");
    // Not the replica count: a scale-up meanwhile must not start a rollback of running pods.
    spec.withObject("/updateStrategy/rollingUpdate").put("partition", 1 << 30);
    Manifest target = Manifest.lastApplied(Kind.STATEFUL_SET, set);
    return noting(
        interim,
        target
            .with("template", templateInForce)
            .with("updateStrategy", spec.path("updateStrategy")));
  }

  /** The live interim set, with all that it stood in for as that other set has it. */
  public static ObjectNode pastInterim(JsonNode live, JsonNode set) {
    ObjectNode child = withoutAnnotation(live, Keys.INTERIM);
    Manifest theirs = Manifest.lastApplied(Kind.STATEFUL_SET, set);
    Manifest asked = Manifest.lastApplied(Kind.STATEFUL_SET, live);
    for (String field :
        List.of(
            "template",
            "updateStrategy",
            "replicas",
            "ordinals",
            "persistentVolumeClaimRetentionPolicy")) {
      Json.assign(child.withObjectProperty("spec"), field, set.path("spec").path(field));
      asked = asked.with(field, theirs.spec().path(field));
    }
    if (asked.replicas().isEmpty()
        && live.at("/spec/replicas").asInt() > set.at("/spec/replicas").asInt()) {
      child.withObjectProperty("spec").set("replicas", live.at("/spec/replicas"));
    }
    return noting(child, asked);
  }

  private static ObjectNode noting(ObjectNode child, Manifest asked) {
    child.withObject("/metadata/annotations").put(Keys.APPLIED, Json.write(asked.content()));
    return child;
  }
}
