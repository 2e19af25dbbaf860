package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;

/**
 * A StorageClass.
 *
 * @param immediate whether it makes a volume at once, and not where its first pod is put
 */
public record StorageClass(Meta meta, boolean immediate, String reclaimPolicy) {
  public static StorageClass of(JsonNode object) {
    return new StorageClass(
        Meta.of(object),
        !object.path("volumeBindingMode").asText().equals("WaitForFirstConsumer"),
        object.path("reclaimPolicy").asText("Delete"));
  }

  public boolean isDefault() {
    return meta.flagged("storageclass.kubernetes.io/is-default-class");
  }
}
