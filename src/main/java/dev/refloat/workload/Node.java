package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.workload.render.NodeSelection;
import dev.refloat.workload.render.PodTemplate;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A node.
 *
 * @param since when it became Ready, or ceased to be
 */
public record Node(
    String name, Map<String, String> labels, boolean ready, Instant since, boolean cordoned) {
  public static Node of(JsonNode node) {
    Meta meta = Meta.of(node);
    JsonNode ready = Pod.condition(node, "Ready");
    return new Node(
        meta.name(),
        meta.labels(),
        ready.path("status").asText().equals("True"),
        Meta.time(ready.path("lastTransitionTime")).orElse(meta.created()),
        node.at("/spec/unschedulable").asBoolean());
  }

  public boolean isAmong(NodeSelection selection) {
    return selection.matches(name, labels);
  }

  /** Whether it has been unready since that time, or longer. */
  public boolean lostBy(Instant time) {
    return !ready && !since.isAfter(time);
  }

  /**
   * Why a pod of that template cannot be put here, to follow the node's name; empty if it can.
   *
   * @param lostBy a node that became unready after this still counts as Ready
   */
  public Optional<String> refuses(PodTemplate template, Instant lostBy) {
    if (lostBy(lostBy)) {
      return Optional.of("is not Ready");
    }
    if (cordoned) {
      return Optional.of("is cordoned");
    }
    return Optional.of("does not match the pod's node selector or affinity")
        .filter(any -> !isAmong(NodeSelection.ofPod(template)));
  }

  public boolean takes(PodTemplate template) {
    return refuses(template, Instant.MAX).isEmpty();
  }
}
