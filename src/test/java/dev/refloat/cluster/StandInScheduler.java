package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Binds pods to nodes. A selector that names a host is always met. Any other is met by the nodes
 * that have its labels, are Ready and are not cordoned. A set's pods take their nodes in turn.
 */
record StandInScheduler(Api api) {
  /** Returns false if no node can take it. */
  boolean bind(JsonNode pod) {
    Meta meta = Meta.of(pod);
    List<String> nodes = nodesFor(pod);
    if (nodes.isEmpty()) {
      return false;
    }
    int turn = Integer.parseInt(meta.labels().getOrDefault("apps.kubernetes.io/pod-index", "0"));
    ObjectNode binding = Json.object().put("apiVersion", "v1").put("kind", "Binding");
    binding.putObject("metadata").put("name", meta.name()).put("uid", meta.uid());
    binding.putObject("target").put("name", nodes.get(turn % nodes.size()));
    api.send(Request.create(Cluster.path(pod) + "/binding", binding));
    return true;
  }

  private List<String> nodesFor(JsonNode pod) {
    Map<String, String> selector = Json.strings(pod.at("/spec/nodeSelector"));
    if (selector.isEmpty()) {
      return List.of(
          Meta.of(pod).annotation(StandInNode.NODES).orElse(StandInNode.NODE).split(","));
    }
    if (selector.containsKey(StandInNode.HOSTNAME)) {
      return List.of(selector.get(StandInNode.HOSTNAME));
    }
    String labels =
        selector.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    return api.list(ApiType.NODE, "", labels).stream()
        .filter(
            node ->
                !node.at("/spec/unschedulable").asBoolean()
                    && Pod.condition(node, "Ready").path("status").asText().equals("True"))
        .map(node -> Meta.of(node).name())
        .toList();
  }
}
