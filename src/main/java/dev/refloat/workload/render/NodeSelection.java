package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Map;

/**
 * The nodes that a pod asks for, or that reach a volume.
 *
 * @param terms of a required node affinity; a node must match one, unless there are none
 */
public record NodeSelection(Map<String, String> labels, List<JsonNode> terms) {
  public static final String REQUIRED =
      "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

  public static NodeSelection ofPod(PodTemplate template) {
    JsonNode spec = template.node().path("spec");
    return new NodeSelection(
        Json.strings(spec.path("nodeSelector")), Json.items(spec.at(REQUIRED)));
  }

  public static NodeSelection ofVolume(JsonNode spec) {
    return new NodeSelection(
        Map.of(), Json.items(spec.at("/nodeAffinity/required/nodeSelectorTerms")));
  }

  public boolean takesAny() {
    return labels.isEmpty() && terms.isEmpty();
  }

  public boolean matches(String name, Map<String, String> nodeLabels) {
    return nodeLabels.entrySet().containsAll(labels.entrySet())
        && (terms.isEmpty() || terms.stream().anyMatch(term -> holds(term, name, nodeLabels)));
  }

  /** A label selector that finds these nodes, and perhaps more. Empty finds all. */
  public String query() {
    ObjectNode selector = Json.object().set("matchLabels", Json.tree(labels));
    if (terms.size() == 1) {
      selector.set("matchExpressions", terms.get(0).path("matchExpressions"));
    }
    return new Selector(selector).query().orElse("");
  }

  private static boolean holds(JsonNode term, String name, Map<String, String> nodeLabels) {
    List<JsonNode> ofLabels = Json.items(term.path("matchExpressions"));
    List<JsonNode> ofFields = Json.items(term.path("matchFields"));
    // For the scheduler an empty term matches no node.
    return ofLabels.size() + ofFields.size() > 0
        && ofLabels.stream().allMatch(expression -> holds(expression, nodeLabels))
        && ofFields.stream().allMatch(field -> holds(field, Map.of("metadata.name", name)));
  }

  private static boolean holds(JsonNode expression, Map<String, String> values) {
    String operator = expression.path("operator").asText();
    if (!operator.equals("Gt") && !operator.equals("Lt")) {
      return new Selector(Json.object().set("matchExpressions", Json.array(List.of(expression))))
          .matches(values);
    }
    try {
      long own = Long.parseLong(values.getOrDefault(expression.path("key").asText(), ""));
      long bound = Long.parseLong(expression.at("/values/0").asText());
      return operator.equals("Gt") ? own > bound : own < bound;
    } catch (NumberFormatException noNumber) {
      return false;
    }
  }
}
