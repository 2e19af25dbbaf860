package dev.refloat.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import dev.refloat.workload.render.DryRunObjects;
import dev.refloat.workload.render.MetadataChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The writes and dry runs that several features share. */
public final class Writes {
  private Writes() {}

  /** A merge patch that fails if the object has changed since it was read. */
  public static Action.Write patch(ApiType type, Meta object, JsonNode patch) {
    return new Action.Patch(
        type.at(object.namespace(), object.name()), ifUnchanged(object, patch), false);
  }

  public static Action.Write patchMetadata(ApiType type, Meta object, JsonNode metadata) {
    return patch(type, object, Json.object().set("metadata", metadata));
  }

  /** Adds, changes or drops these owner references, and leaves the others. */
  public static Action.Write patchOwners(ApiType type, Meta object, Stream<ObjectNode> owners) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").set("ownerReferences", Json.array(owners.toList()));
    return new Action.Patch(
        type.at(object.namespace(), object.name()), ifUnchanged(object, patch), true);
  }

  public static ObjectNode droppedOwner(String uid) {
    return Json.object().put("$patch", "delete").put("uid", uid);
  }

  /** Sets or removes an annotation that is no part of the child's manifest. */
  public static Action.Write annotate(Child child, String key, Optional<String> value) {
    return patchMetadata(
        ApiType.child(child.kind()), child.meta(), MetadataChange.ofAnnotation(key, value).patch());
  }

  public static Action.Write annotateRevision(Meta revision, String key, String value) {
    return patchMetadata(
        ApiType.REVISION, revision, MetadataChange.ofAnnotation(key, Optional.of(value)).patch());
  }

  /**
   * Takes the resource from among the child's owners, and sets the annotations that stand in for
   * that.
   */
  public static Action.Write disown(Child child, Map<String, String> annotations) {
    ObjectNode metadata = Json.object();
    metadata.set(
        "ownerReferences",
        Json.array(
            Json.items(child.ownedBy(Optional.empty()).object().at("/metadata/ownerReferences"))));
    metadata.set("annotations", Json.tree(annotations));
    return patchMetadata(ApiType.child(child.kind()), child.meta(), metadata);
  }

  public static Action.Write scale(Workload resource, int replicas) {
    Meta meta = resource.meta();
    return new Action.Patch(
        ApiType.resource(resource.kind()).at(meta.namespace(), meta.name()) + "/scale",
        ifUnchanged(meta, Json.tree(Map.of("spec", Map.of("replicas", replicas)))),
        false);
  }

  public static Action.Write labelClaims(Map<Meta, MetadataChange> changes) {
    return forEach(changes, (claim, change) -> patchMetadata(ApiType.CLAIM, claim, change.patch()));
  }

  /** Changes the size or the attributes class of PVCs. */
  public static Action.Write upgradeClaims(Map<Meta, ClaimUpgrade> upgrades) {
    return forEach(
        upgrades,
        (claim, upgrade) ->
            patch(ApiType.CLAIM, claim, Json.object().set("spec", upgrade.asSpec().node())));
  }

  /** Deletes a pod. Use it for a Ready pod only where that cannot be evicted. */
  public static Action.Write deletePod(Meta pod) {
    return new Action.Delete(ApiType.POD, pod, false);
  }

  public static Action.Write deleteHelpers(List<Meta> pods, List<Meta> replicaSets) {
    Stream<Action.Write> sets =
        replicaSets.stream().map(set -> new Action.Delete(ApiType.REPLICA_SET, set, false));
    return new Action.Batch(
        Stream.concat(sets, pods.stream().map(Writes::deletePod)).toList(), false);
  }

  /** Creates a StatefulSet's pod on its update revision, and first the PVCs of these templates. */
  public static Action.Write createPod(StatefulSet set, String name, List<ClaimTemplate> claims) {
    ObjectNode pod =
        DryRunObjects.pod(set.kind(), set.object(), name, set.meta().name(), set.uid());
    pod.withObject("/metadata/labels").put("controller-revision-hash", set.updateRevision());
    // A pod that the selector does not match may hold the name for good.
    Action.Write create =
        new Action.Create(ApiType.POD, NewObject.of(pod), Action.IfExists.REFUSED);
    return new Action.Batch(
        Stream.concat(
                claims.stream().map(template -> createClaim(set, template, name)),
                Stream.of(create))
            .toList(),
        false);
  }

  public static Action.Write createClaim(Child set, ClaimTemplate template, String pod) {
    return new Action.Create(
        ApiType.CLAIM,
        NewObject.of(DryRunObjects.claim(set.object(), template, pod)),
        Action.IfExists.GO_ON);
  }

  /** Would the server take this new child, even if its name is taken? */
  public static Action.DryRun tryCreate(Child child) {
    return new Action.DryRun(new Action.CreateChild(child));
  }

  public static Action.DryRun tryUpdate(Child child) {
    return new Action.DryRun(new Action.UpdateChild(child, false));
  }

  /** Would the server take a pod from this child's template? With an empty UID it has no owner. */
  public static Action.DryRun tryCreatePod(
      Child child, String name, String ownerName, String ownerUid) {
    return new Action.DryRun(
        new Action.Create(
            ApiType.POD,
            NewObject.of(
                DryRunObjects.pod(child.kind(), child.object(), name, ownerName, ownerUid))));
  }

  private static <T> Action.Write forEach(
      Map<Meta, T> objects, BiFunction<Meta, T, Action.Write> write) {
    return new Action.Batch(
        objects.entrySet().stream()
            .map(entry -> write.apply(entry.getKey(), entry.getValue()))
            .toList(),
        false);
  }

  private static JsonNode ifUnchanged(Meta object, JsonNode patch) {
    ObjectNode conditional = Json.copy(patch);
    conditional.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
    return conditional;
  }
}
