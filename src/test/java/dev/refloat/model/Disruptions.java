package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Disruption budgets over the set's pods, their controller, and the server's answer to an eviction.
 */
record Disruptions(Store store) {
  void protect(String name, String spec) {
    ObjectNode budget =
        store
            .get(ApiType.BUDGET, name)
            .map(ObjectNode::deepCopy)
            .orElseGet(() -> Store.object("policy/v1", "PodDisruptionBudget", name));
    store.put(
        budget.<ObjectNode>set(
            "spec",
            Yaml.merge(Yaml.parse("selector: {matchLabels: {app: db}}"), Yaml.parse(spec))));
    sync();
  }

  /** A change of a pod wakes the controller for only one of its budgets. */
  void sync() {
    List<ObjectNode> budgets = store.all(ApiType.BUDGET);
    for (ObjectNode budget : budgets) {
      if (!budget.equals(budgets.get(0))
          && budget.at("/status/observedGeneration").equals(budget.at("/metadata/generation"))) {
        continue;
      }
      ObjectNode status =
          Json.object()
              .put("observedGeneration", budget.at("/metadata/generation").asInt())
              .put("disruptionsAllowed", Math.max(0, allowed(budget)));
      store.put(Json.copy(budget).<ObjectNode>set("status", status));
    }
  }

  /** As things truly are, which its status may not say yet. */
  int allowed(JsonNode budget) {
    return (int) covered(budget).filter(Fields::healthy).count() - required(budget);
  }

  boolean neverAllows(JsonNode budget) {
    return required(budget) >= scale(budget);
  }

  /** Throws as the server does, and else charges the budget. */
  void admit(boolean dryRun) {
    List<ObjectNode> budgets = store.all(ApiType.BUDGET);
    if (budgets.size() > 1) {
      throw new ApiException(
          500,
          "",
          "This pod has more than one PodDisruptionBudget, which the eviction subresource does not"
              + " support.");
    }
    for (ObjectNode budget : budgets) {
      int left = budget.at("/status/disruptionsAllowed").asInt();
      if (left <= 0) {
        throw new ApiException(
            429,
            "TooManyRequests",
            "Cannot evict pod as it would violate the pod's disruption budget.");
      }
      if (!dryRun) {
        store.put(
            Yaml.merge(
                budget,
                Json.object().set("status", Json.object().put("disruptionsAllowed", left - 1))));
      }
    }
  }

  private int required(JsonNode budget) {
    JsonNode spec = budget.path("spec");
    return spec.has("minAvailable")
        ? spec.path("minAvailable").asInt()
        : scale(budget) - spec.path("maxUnavailable").asInt();
  }

  private int scale(JsonNode budget) {
    return store.get(Store.SET, "db").map(Fields::replicas).orElse(0)
        + (int)
            covered(budget)
                .filter(
                    pod ->
                        !store.pods().contains(pod)
                            && (Fields.healthy(pod) || budget.path("spec").has("minAvailable")))
                .count();
  }

  /** With an empty selector it covers the stranger's pod too. */
  private Stream<ObjectNode> covered(JsonNode budget) {
    boolean all = budget.at("/spec/selector/matchLabels").isEmpty();
    return store.all(ApiType.POD).stream()
        .filter(pod -> all || pod.at("/metadata/labels/app").asText().equals("db"));
  }
}
