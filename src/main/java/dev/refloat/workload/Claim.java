package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimTemplate;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A PersistentVolumeClaim, whoever's it is. */
public record Claim(Meta meta, JsonNode object) {
  public static Claim of(JsonNode claim) {
    return new Claim(Meta.of(claim), Json.copy(claim).retain("spec", "status"));
  }

  public ClaimSpec spec() {
    return new ClaimSpec(object.path("spec"));
  }

  public String storageClass() {
    return meta.annotation(ClaimTemplate.CLASS_ANNOTATION).orElse(spec().storageClassName());
  }

  public BigDecimal capacityBytes() {
    return Quantities.parse(capacity()).orElse(BigDecimal.ZERO);
  }

  /** What it asks for or has, whichever is more. */
  public BigDecimal largestBytes() {
    return spec().bytes().max(capacityBytes());
  }

  /** Those that would keep it after a delete, though no pod names it. */
  public List<String> foreignFinalizers() {
    return meta.finalizers().stream()
        .filter(name -> !name.equals("kubernetes.io/pvc-protection"))
        .toList();
  }

  /** Whether it is being deleted, or will be with a pod. */
  public boolean doomed() {
    return meta.deleting() || meta.owners().stream().anyMatch(owner -> owner.kind().equals("Pod"));
  }

  public String phase() {
    return object.at("/status/phase").asText();
  }

  /** Empty until it is bound. */
  public String capacity() {
    return object.at("/status/capacity/storage").asText();
  }

  /** Whether it is bound and has less capacity than it asks for. */
  public boolean growing() {
    return !capacity().isEmpty()
        && spec().bytes().compareTo(Quantities.parse(capacity()).orElse(BigDecimal.ZERO)) > 0;
  }

  /** Since when its file system has waited for a pod to mount it and so grow. */
  public Optional<Instant> resizePendingSince() {
    JsonNode pending = Pod.condition(object, "FileSystemResizePending");
    return pending.path("status").asText().equals("True")
        ? Optional.of(Meta.time(pending.path("lastTransitionTime")).orElse(Instant.EPOCH))
        : Optional.empty();
  }

  /** Empty until it is bound. */
  public String volumeName() {
    return object.at("/spec/volumeName").asText();
  }

  public boolean bound() {
    return phase().equals("Bound");
  }

  /** Whether its volume is gone or no longer names it, and it is not being deleted. */
  public boolean staysLost() {
    return phase().equals("Lost") && !meta.deleting();
  }

  /** The way out for a claim that would go with its pod. */
  public String howToSave() {
    return (volumeName().isEmpty()
        ? "Delete the pod if nothing on it is needed."
        : "Save the data: copy it out or set persistentVolumeReclaimPolicy to Retain on volume"
            + " "
            + volumeName()
            + ", and then delete the pod.");
  }
}
