package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.Fields;
import dev.refloat.workload.Pod;

/** One line for each write of a tenant, by which to tell how a violation came about. */
final class TenantTrace {
  private TenantTrace() {}

  static String of(String key, String json) {
    if (json.isEmpty()) {
      return key + " REMOVED";
    }
    JsonNode object = Json.parse(json);
    JsonNode meta = object.path("metadata");
    JsonNode spec = object.path("spec");
    JsonNode status = object.path("status");
    String head =
        "%s %.4s%s %s"
            .formatted(
                key,
                Fields.uid(object),
                Fields.deleting(object) ? " DELETING" : "",
                Json.keys(meta.path("annotations")).stream()
                    .filter(name -> name.startsWith("refloat.dev/"))
                    .map(name -> name.substring(12))
                    .toList());
    JsonNode ready = Pod.condition(object, "Ready");
    if (key.startsWith("pods/")) {
      return "%s %s ready=%s %s %s %s %s"
          .formatted(
              head,
              meta.path("finalizers"),
              ready.path("status").asText(),
              status.path("phase").asText(),
              spec.path("nodeName").asText(),
              meta.at("/labels/controller-revision-hash").asText(),
              release(object));
    }
    if (!spec.has("template")) {
      return head
          + " "
          + object.at("/data/CONFIG").asText()
          + status.path("phase").asText()
          + status.path("readyToUse").asText();
    }
    return "%s generation=%s/%s replicas=%s %s %s paused=%s %s %s..%s %s: %s %s"
        .formatted(
            head,
            status.path("observedGeneration"),
            meta.path("generation"),
            spec.path("replicas"),
            spec.path("podManagementPolicy").asText(),
            spec.path("updateStrategy").toString().replace("\"", ""),
            spec.path("paused").asBoolean(),
            release(spec.path("template")),
            status.path("currentRevision").asText(),
            status.path("updateRevision").asText(),
            ready.path("reason").asText(),
            ready.path("message").asText(),
            status.at("/tracking/stages"));
  }

  private static String release(JsonNode pod) {
    JsonNode container = pod.at("/spec/containers/0");
    return container.path("image").asText()
        + "/"
        + container.at("/resources/requests/cpu").asText()
        + ConfigMaps.namedBy(container);
  }
}
