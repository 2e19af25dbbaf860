package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.workload.render.PodTemplate;
import java.util.OptionalLong;

/**
 * As whom the container runs that mounts a volume.
 *
 * @param ofPod the pod's security context
 * @param ofContainer the container's, with the user and group that its kubelet reports, if any
 */
public record ProgramUser(JsonNode ofPod, JsonNode ofContainer) {
  private static final long NOBODY = 65_534;

  /** From a template, or better from a live pod: that has what admission and the kubelet add. */
  public static ProgramUser of(PodTemplate pod, String volume) {
    JsonNode container = pod.containerMounting(volume);
    ObjectNode ofPod = Json.copy(pod.node().at("/spec/securityContext"));
    ObjectNode context = Json.copy(container.path("securityContext"));
    pod.node()
        .at("/status/containerStatuses")
        .valueStream()
        .filter(status -> status.path("name").equals(container.path("name")))
        .map(status -> status.at("/user/linux"))
        .filter(JsonNode::isObject)
        .forEach(
            user -> {
              context.put("runAsUser", user.path("uid").asLong());
              context.put("runAsGroup", user.path("gid").asLong());
              Json.assign(ofPod, "supplementalGroups", user.path("supplementalGroups"));
            });
    return new ProgramUser(ofPod, context);
  }

  /** Empty if only the image knows it. */
  public OptionalLong id() {
    JsonNode user = setting("runAsUser");
    return user.isNumber() ? OptionalLong.of(user.asLong()) : OptionalLong.empty();
  }

  /**
   * The copy image names no user, so under runAsNonRoot the kubelet would not start it. Any user
   * can find out who owns the data.
   */
  ProgramUser orNobody() {
    return id().isEmpty() && setting("runAsNonRoot").asBoolean()
        ? new ProgramUser(ofPod, Json.copy(ofContainer).put("runAsUser", NOBODY))
        : this;
  }

  private JsonNode setting(String field) {
    return ofContainer.has(field) ? ofContainer.path(field) : ofPod.path(field);
  }
}
