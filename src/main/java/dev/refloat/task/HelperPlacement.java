package dev.refloat.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.workload.render.NodeSelection;
import java.util.Set;
import java.util.stream.Stream;

/** Writes into the spec of a trial, check or copy pod where it may run. */
public final class HelperPlacement {
  private static final String PREFERRED =
      "/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution";

  private HelperPlacement() {}

  /** On the nodes that the workload's pods ask for. */
  public static void askLike(ObjectNode spec, JsonNode asked) {
    Json.assign(spec, "nodeSelector", asked.path("nodeSelector"));
    if (asked.at("/affinity/nodeAffinity").isObject()) {
      Json.assign(
          spec.withObjectProperty("affinity"), "nodeAffinity", asked.at("/affinity/nodeAffinity"));
    }
  }

  /** An empty name changes nothing. */
  public static void prefer(ObjectNode spec, String node) {
    if (!node.isEmpty()) {
      nameNode(preference(spec), node);
    }
  }

  /** Through the scheduler, which a class that waits for its first consumer needs. */
  public static void pin(ObjectNode spec, String node) {
    tolerate(
        spec,
        Json.object().put("key", "node.kubernetes.io/unschedulable").put("operator", "Exists"));
    nameNode(spec.withArray(NodeSelection.REQUIRED).addObject(), node);
  }

  /** Away from the nodes whose label has one of these values. */
  public static void avoid(ObjectNode spec, String label, Set<String> values, boolean required) {
    if (values.isEmpty()) {
      return;
    }
    ObjectNode notIn = Json.object().put("key", label).put("operator", "NotIn");
    values.stream().sorted().forEach(notIn.putArray("values")::add);
    if (!required) {
      preference(spec).putArray("matchExpressions").add(notIn);
      return;
    }
    ArrayNode terms = spec.withArray(NodeSelection.REQUIRED);
    if (terms.isEmpty()) {
      terms.addObject();
    }
    terms.forEach(term -> term.withArrayProperty("matchExpressions").add(notIn));
  }

  /**
   * The admission plugin ExtendedResourceToleration lets a pod that asks for a GPU onto the nodes
   * that are tainted for it. A helper asks for none, and must reach the same nodes.
   */
  public static void tolerateDevices(ObjectNode spec, JsonNode asked) {
    Stream.of("initContainers", "containers")
        .flatMap(list -> asked.path(list).valueStream())
        .flatMap(
            container ->
                Stream.of(container.at("/resources/limits"), container.at("/resources/requests")))
        .flatMap(amounts -> Json.keys(amounts).stream())
        .filter(resource -> resource.contains("/") && !resource.contains("kubernetes.io/"))
        .forEach(
            device ->
                tolerate(
                    spec,
                    Json.object()
                        .put("key", device)
                        .put("operator", "Exists")
                        .put("effect", "NoSchedule")));
  }

  public static void tolerate(ObjectNode spec, JsonNode toleration) {
    ArrayNode tolerations = spec.withArrayProperty("tolerations");
    if (tolerations.valueStream().noneMatch(toleration::equals)) {
      tolerations.add(toleration);
    }
  }

  private static ObjectNode preference(ObjectNode spec) {
    return spec.withArray(PREFERRED).addObject().put("weight", 100).putObject("preference");
  }

  private static void nameNode(ObjectNode term, String node) {
    term.putArray("matchFields")
        .addObject()
        .put("key", "metadata.name")
        .put("operator", "In")
        .putArray("values")
        .add(node);
  }
}
