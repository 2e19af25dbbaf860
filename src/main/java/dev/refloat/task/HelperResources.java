package dev.refloat.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import java.util.List;

/** The CPU and memory of a container that works beside one of the workload's. */
public final class HelperResources {
  private HelperResources() {}

  /** A quota wants each amount named, and the node of a database may have none to spare. */
  public static void set(ObjectNode container, JsonNode original, boolean fullSize) {
    for (String resource : List.of("cpu", "memory")) {
      JsonNode request = original.at("/resources/requests/" + resource);
      JsonNode limit = original.at("/resources/limits/" + resource);
      Json.assign(
          container.withObject("/resources/requests"),
          resource,
          fullSize ? request : TextNode.valueOf("0"));
      Json.assign(
          container.withObject("/resources/limits"),
          resource,
          fullSize ? limit : atMost(limit, resource.equals("cpu") ? "500m" : "512Mi"));
    }
  }

  /** A quota that wants each container's limits does without them in a pod that has its own. */
  public static void setOnPod(ObjectNode spec, JsonNode original, boolean fullSize) {
    if (!original.path("resources").isEmpty()) {
      set(spec, original, fullSize);
    }
  }

  private static JsonNode atMost(JsonNode limit, String most) {
    return Quantities.parse(limit.asText())
            .filter(amount -> amount.compareTo(Quantities.parse(most).orElseThrow()) > 0)
            .isPresent()
        ? TextNode.valueOf(most)
        : limit;
  }
}
