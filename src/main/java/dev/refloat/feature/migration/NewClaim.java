package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import dev.refloat.workload.Child;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.DryRunObjects;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** A claim that a migration creates. */
public record NewClaim(@Override JsonNode object) implements NewObject {
  /** As the set's controller would make it for that pod. */
  public static NewClaim ofTemplate(Child set, ClaimTemplate template, String pod) {
    return new NewClaim(DryRunObjects.claim(set.object(), template, pod));
  }

  /**
   * For a volume that no claim of the workload is to have any more. No tool tracks it, and nothing
   * owns it.
   */
  public static NewClaim retired(String name, String workload, Volume volume) {
    JsonNode volumeSpec = volume.object().path("spec");
    ObjectNode claim = Json.object().put("apiVersion", "v1").put("kind", "PersistentVolumeClaim");
    claim
        .putObject("metadata")
        .put("name", name)
        .putObject("labels")
        .put(Keys.RETIRED_FROM, workload);
    ObjectNode spec =
        Json.copy(volumeSpec).retain("accessModes", "volumeMode", ClaimSpec.ATTRIBUTES);
    spec.put("storageClassName", volumeSpec.path("storageClassName").asText())
        .put("volumeName", volume.meta().name());
    spec.withObject("/resources/requests").set("storage", volumeSpec.at("/capacity/storage"));
    return new NewClaim(claim.set("spec", spec));
  }

  public String name() {
    return object.at("/metadata/name").asText();
  }

  public ClaimSpec spec() {
    return new ClaimSpec(object.path("spec"));
  }

  /** For the copy to be made in. Without the labels by which Argo CD would prune it. */
  public NewClaim next(String name, String workload) {
    ObjectNode next = Json.copy(object);
    next.withObjectProperty("metadata").put("name", name).remove("ownerReferences");
    // A template that restores from a snapshot would give a volume that is not empty.
    next.withObjectProperty("spec").remove(List.of("dataSource", "dataSourceRef"));
    next.withObject("/metadata/labels")
        .put(MoveKeys.COPY_FOR, workload)
        .remove(List.of(Keys.INSTANCE, Keys.ARGO_INSTANCE));
    return new NewClaim(next);
  }

  /** Marked in the write that creates it, so that it is never taken for complete. */
  public NewClaim toBeFilledFrom(String source, String workload) {
    ObjectNode marked = Json.copy(object);
    marked.withObjectProperty("spec").remove(List.of("dataSource", "dataSourceRef"));
    marked.withObject("/metadata/labels").put(MoveKeys.COPY_FOR, workload);
    marked
        .withObject("/metadata/annotations")
        .put(MoveKeys.COPY_FROM, source)
        .put(MoveKeys.COPY_SPEC, spec().digest())
        .put(Keys.ARGO_SYNC_OPTIONS, "Prune=false");
    return new NewClaim(marked);
  }

  /** The old PVC's class stands in for none, since the default class may have another driver. */
  public NewClaim restoredFrom(String snapshot, String oldClass) {
    ObjectNode restored = Json.copy(object);
    ObjectNode spec = restored.withObjectProperty("spec");
    spec.putObject("dataSource")
        .put("apiGroup", "snapshot.storage.k8s.io")
        .put("kind", "VolumeSnapshot")
        .put("name", snapshot);
    if (storageClass().isEmpty()) {
      spec.put("storageClassName", oldClass);
    }
    return new NewClaim(restored);
  }

  /** With room for at least that many bytes. */
  public NewClaim atLeast(BigDecimal bytes) {
    if (spec().bytes().compareTo(bytes) >= 0) {
      return this;
    }
    ObjectNode larger = Json.copy(object);
    larger.withObject("/spec/resources/requests").put("storage", Quantities.ofBytes(bytes));
    larger.withObject("/spec/resources").remove("limits");
    return new NewClaim(larger);
  }

  /**
   * The target of a copy on that node.
   *
   * @param select whether to tell the provisioner so. For a class that waits for its first consumer
   *     the scheduler does that, and would no longer look for a free volume if it were said here.
   */
  public NewClaim forNode(String node, boolean select) {
    ObjectNode placed = Json.copy(object);
    ObjectNode annotations =
        placed.withObject("/metadata/annotations").put(MoveKeys.COPY_NODE, node);
    if (select && !node.isEmpty()) {
      annotations.put("volume.kubernetes.io/selected-node", node);
    }
    return new NewClaim(placed);
  }

  /** Empty if it leaves that to the cluster. */
  public Optional<String> storageClass() {
    return new ClaimTemplate(object).storageClass();
  }

  /** A claim that names its volume must name that volume's class too. */
  public NewClaim on(String volume, String storageClass) {
    ObjectNode bound = Json.copy(object);
    bound
        .withObjectProperty("spec")
        .put("volumeName", volume)
        .put("storageClassName", storageClass)
        .remove(List.of("dataSource", "dataSourceRef"));
    bound.withObject("/metadata/annotations").remove(ClaimTemplate.CLASS_ANNOTATION);
    return new NewClaim(bound);
  }
}
