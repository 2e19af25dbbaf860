package dev.refloat.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/**
 * An object as a watch has sent it. It is bound to no model, so no value in it can end the watch.
 */
public final class WatchedObject extends GenericKubernetesResource {
  private final transient JsonNode tree;

  WatchedObject(JsonNode tree) {
    this.tree = tree;
    // fabric8 resumes the watch from this version.
    ObjectMeta meta = new ObjectMeta();
    meta.setResourceVersion(tree.at("/metadata/resourceVersion").asText());
    setMetadata(meta);
  }

  public JsonNode tree() {
    return tree;
  }
}
