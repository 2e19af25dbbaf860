package dev.refloat.workload;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a pod that shows no fault is waiting for, in the order of its life: the scheduler, the
 * kubelet, each init container, each container, its readiness gates. Nothing that ticks gets in.
 */
final class PodWait {
  private PodWait() {}

  /** To follow the pod's name in a sentence. */
  static String of(JsonNode pod) {
    String node = pod.at("/spec/nodeName").asText();
    JsonNode status = pod.path("status");
    if (Pod.finished(pod)) {
      return "has ended" + because(status, status.path("phase").asText());
    }
    if (node.isEmpty()) {
      return ofScheduler(pod);
    }
    if (status.has("reason")) {
      return "is held back on node " + node + because(status, "");
    }
    if (status.path("containerStatuses").isEmpty()) {
      return "waits for the kubelet of node " + node + " to start it";
    }
    return ofContainers(pod, "initContainers", "initContainerStatuses")
        .or(() -> ofContainers(pod, "containers", "containerStatuses"))
        .or(() -> ofReadinessGates(pod))
        .orElse("has ready containers, but waits for node " + node + " to report it Ready");
  }

  private static String ofScheduler(JsonNode pod) {
    List<String> gates = pod.at("/spec/schedulingGates").findValuesAsText("name");
    JsonNode scheduled = Pod.condition(pod, "PodScheduled");
    if (!gates.isEmpty()) {
      return "waits for the scheduling gate " + String.join(", ", gates) + " to be removed";
    }
    return "waits for the scheduler "
        + pod.at("/spec/schedulerName").asText("default-scheduler")
        + (scheduled.path("reason").asText().equals("SchedulerError")
            ? because(scheduled, "")
            : "");
  }

  private static Optional<String> ofContainers(JsonNode pod, String specs, String statuses) {
    Map<String, JsonNode> byName = new HashMap<>();
    pod.path("status").path(statuses).forEach(one -> byName.put(one.path("name").asText(), one));
    Function<JsonNode, JsonNode> statusOf =
        container ->
            byName.getOrDefault(container.path("name").asText(), MissingNode.getInstance());
    // A sidecar lets the next container start once it has started, and need be ready only then.
    return Json.items(pod.path("spec").path(specs)).stream()
        .filter(container -> !statusOf.apply(container).path("ready").asBoolean())
        .min(
            Comparator.comparing(
                container ->
                    container.has("restartPolicy")
                        && statusOf.apply(container).path("started").asBoolean()))
        .map(
            container ->
                ofContainer(
                    pod, container, statusOf.apply(container), specs.equals("initContainers")));
  }

  private static String ofContainer(JsonNode pod, JsonNode spec, JsonNode status, boolean init) {
    boolean sidecar = init && spec.path("restartPolicy").asText().equals("Always");
    String container =
        (sidecar ? "sidecar " : init ? "init " : "") + "container " + spec.path("name").asText();
    JsonNode state = status.path("state");
    if (state.has("terminated")) {
      return "waits for " + container + " to be restarted";
    }
    if (!state.has("running")) {
      return ofCreation(pod, spec, state.path("waiting"), container);
    }
    if (init && !sidecar) {
      return "waits for " + container + " to finish";
    }
    if (spec.has("startupProbe") && !status.path("started").asBoolean()) {
      return "waits for the startup probe of " + container;
    }
    return spec.has("readinessProbe")
        ? "waits for the readiness probe of " + container
        : "waits for " + container + " to be reported ready";
  }

  private static String ofCreation(
      JsonNode pod, JsonNode spec, JsonNode waiting, String container) {
    if (!List.of("", "ContainerCreating", "PodInitializing")
        .contains(waiting.path("reason").asText())) {
      return "waits for " + container + because(waiting, "");
    }
    if (Pod.condition(pod, "PodReadyToStartContainers").path("status").asText().equals("False")) {
      // The kubelet reports the sandbox only together with the first container.
      return "waits for its volumes and network, and then for " + firstSteps(spec, container);
    }
    return "waits for " + firstSteps(spec, container);
  }

  private static String firstSteps(JsonNode spec, String container) {
    return "the image "
        + spec.path("image").asText()
        + (spec.at("/lifecycle/postStart").isObject() ? " or the postStart hook" : "")
        + " of "
        + container;
  }

  private static Optional<String> ofReadinessGates(JsonNode pod) {
    return pod.at("/spec/readinessGates").findValuesAsText("conditionType").stream()
        .filter(gate -> !Pod.condition(pod, gate).path("status").asText().equals("True"))
        .findFirst()
        .map(
            gate -> "waits for its readiness gate " + gate + because(Pod.condition(pod, gate), ""));
  }

  private static String because(JsonNode said, String otherwise) {
    String words =
        Stream.of(said.path("reason").asText(otherwise), Text.clause(said.path("message").asText()))
            .filter(part -> !part.isEmpty())
            .collect(joining(": "));
    return words.isEmpty() ? "" : " (" + words + ")";
  }
}
