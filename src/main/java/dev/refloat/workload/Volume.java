package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.NodeSelection;
import java.math.BigDecimal;
import java.util.List;

/** A PersistentVolume. */
public record Volume(Meta meta, JsonNode object) {
  public static Volume of(JsonNode volume) {
    return new Volume(Meta.of(volume), Json.copy(volume).retain("spec", "status"));
  }

  public String policy() {
    return object.at("/spec/persistentVolumeReclaimPolicy").asText();
  }

  public boolean retained() {
    return policy().equals("Retain");
  }

  public String storageClass() {
    return object.at("/spec/storageClassName").asText();
  }

  /** Whether its claimRef names that claim, be it bound, reserved or released. */
  public boolean isFor(String namespace, String claim) {
    JsonNode reference = object.at("/spec/claimRef");
    return reference.path("namespace").asText().equals(namespace)
        && reference.path("name").asText().equals(claim);
  }

  /** As NAMESPACE/NAME; empty if it is for no claim. */
  public String claim() {
    JsonNode reference = object.at("/spec/claimRef");
    return reference.isObject()
        ? reference.path("namespace").asText() + "/" + reference.path("name").asText()
        : "";
  }

  public NodeSelection nodes() {
    return NodeSelection.ofVolume(object.path("spec"));
  }

  public boolean provisioned() {
    return meta.annotation("pv.kubernetes.io/provisioned-by").isPresent();
  }

  /** Whether both name the same disk or folder. A driver may do that under two names, unseen. */
  public boolean sameStorageAs(Volume other) {
    return storage().equals(other.storage());
  }

  private JsonNode storage() {
    return Json.copy(object.path("spec"))
        .remove(
            List.of(
                "accessModes",
                "capacity",
                "claimRef",
                "mountOptions",
                "persistentVolumeReclaimPolicy",
                "storageClassName",
                "volumeMode",
                ClaimSpec.ATTRIBUTES));
  }

  /** Empty while it is only reserved. */
  public String claimUid() {
    return object.at("/spec/claimRef/uid").asText();
  }

  /** Whether Kubernetes has seen that it is reserved, and would give it to a claim of that name. */
  public boolean available() {
    return object.at("/status/phase").asText().equals("Available");
  }

  /** Kubernetes passes over a reserved volume that does not, and makes an empty one. */
  public boolean fits(ClaimSpec claim) {
    ClaimSpec own = new ClaimSpec(object.path("spec"));
    return Quantities.parse(object.at("/spec/capacity/storage").asText())
                .orElse(BigDecimal.ZERO)
                .compareTo(claim.bytes())
            >= 0
        && own.accessModes().containsAll(claim.accessModes())
        && own.block() == claim.block()
        && own.attributesClass().equals(claim.attributesClass())
        && !meta.deleting();
  }
}
