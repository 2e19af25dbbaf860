package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pod and claims that a child's controller would create. */
public final class DryRunObjects {
  private DryRunObjects() {}

  /** The name of the first pod of a StatefulSet, or one that a Deployment's pod could have. */
  public static String firstPodName(Kind kind, JsonNode child) {
    String name = child.at("/metadata/name").asText();
    return kind == Kind.STATEFUL_SET
        ? name + "-" + child.at("/spec/ordinals/start").asInt()
        : name.substring(0, Math.min(name.length(), 55)).replaceAll("[.-]+$", "") + "-probe";
  }

  public static ObjectNode pod(
      Kind kind, JsonNode child, String name, String ownerName, String ownerUid) {
    ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode meta = named(child.at("/spec/template/metadata"), child, name);
    ObjectNode spec = Json.copy(child.at("/spec/template/spec"));
    // Some policies refuse pods that no controller owns.
    meta.putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "apps/v1")
        .put("kind", kind == Kind.STATEFUL_SET ? "StatefulSet" : "ReplicaSet")
        .put("name", ownerName)
        .put("uid", ownerUid)
        .put("controller", true);
    if (ownerUid.isEmpty()) {
      meta.remove("ownerReferences");
    }
    if (kind == Kind.STATEFUL_SET) {
      meta.withObjectProperty("labels")
          .put("statefulset.kubernetes.io/pod-name", name)
          .put("apps.kubernetes.io/pod-index", name.substring(name.lastIndexOf('-') + 1));
      spec.put("hostname", name).put("subdomain", child.at("/spec/serviceName").asText());
      spec.set(
          "volumes", volumes(spec.path("volumes"), ClaimTemplate.allOf(child.path("spec")), name));
    }
    return pod.setAll(Map.of("metadata", meta, "spec", spec));
  }

  public static ObjectNode claim(JsonNode child, ClaimTemplate template, String podName) {
    ObjectNode claim = Json.object().put("apiVersion", "v1").put("kind", "PersistentVolumeClaim");
    ObjectNode meta = named(template.node().path("metadata"), child, template.claimOf(podName));
    meta.withObjectProperty("labels").setAll(Json.copy(child.at("/spec/selector/matchLabels")));
    return claim.setAll(Map.of("metadata", meta, "spec", Json.copy(template.spec().node())));
  }

  private static ObjectNode named(JsonNode metadata, JsonNode child, String name) {
    ObjectNode meta = Json.copy(metadata);
    meta.remove(
        List.of("uid", "resourceVersion", "generateName", "creationTimestamp", "managedFields"));
    return meta.put("namespace", child.at("/metadata/namespace").asText()).put("name", name);
  }

  private static ArrayNode volumes(
      JsonNode own, List<ClaimTemplate> claimTemplates, String podName) {
    // The template's own come first, so that an index in the server's answer is the user's.
    List<JsonNode> volumes = new ArrayList<>(Json.items(own));
    for (ClaimTemplate template : claimTemplates) {
      String name = template.name();
      volumes.removeIf(volume -> volume.path("name").asText().equals(name));
      ObjectNode volume = Json.object().put("name", name);
      volume.putObject("persistentVolumeClaim").put("claimName", name + "-" + podName);
      volumes.add(volume);
    }
    return Json.array(volumes);
  }
}
