package dev.refloat.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.Pod;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A trial, check or canary pod.
 *
 * @param tried whether the kubelet has come as far as to start each container of a trial
 * @param ended how a command ended
 * @param disrupted why its node refused or stopped it, which says nothing of what it ran
 */
public record Helper(Pod pod, boolean tried, Optional<End> ended, Optional<String> disrupted) {
  /** The end of a command. The output is empty unless its pod was asked to keep that. */
  public record End(int exitCode, boolean started, Instant at, String output) {}

  public static Helper of(JsonNode object) {
    ObjectNode pod = Json.copy(object);
    ArrayNode statuses = pod.withArray("/status/containerStatuses");
    Optional<End> ended =
        Json.items(statuses).stream()
            .filter(status -> status.path("name").asText().equals(HelperPod.CONTAINER))
            .map(status -> status.at("/state/terminated"))
            .filter(
                end ->
                    end.isObject() && !end.path("reason").asText().equals("ContainerStatusUnknown"))
            .findFirst()
            .map(
                end ->
                    new End(
                        end.path("exitCode").asInt(),
                        !Set.of("StartError", "ContainerCannotRun")
                            .contains(end.path("reason").asText()),
                        Meta.time(end.path("finishedAt")).orElse(Instant.MAX),
                        end.path("message").asText()));
    boolean trial = pod.at("/metadata/labels").path(Keys.TASK).asText().equals(HelperPod.TRIAL);
    boolean outOfMemory = statuses.findValuesAsText("reason").contains("OOMKilled");
    int reported = statuses.size();
    // That they fail to start is what a trial hopes for, and must not pass for the pod's fault.
    statuses.removeIf(status -> trial && tried(status));
    boolean targeted =
        Pod.condition(pod, "DisruptionTarget").path("status").asText().equals("True");
    return new Helper(
        Pod.of(pod),
        trial && reported == pod.at("/spec/containers").size() && statuses.isEmpty(),
        ended,
        Optional.ofNullable(pod.at("/status/reason").textValue())
            .or(() -> Optional.of("OOMKilled").filter(any -> !trial && outOfMemory))
            .or(() -> Optional.of("Disrupted").filter(any -> targeted)));
  }

  /** Runtimes differ in the step at which they miss the command. */
  private static boolean tried(JsonNode status) {
    JsonNode state = status.path("state");
    return state.has("terminated")
        || state.has("running")
        || state.at("/waiting/reason").asText().equals("RunContainerError")
        || state.at("/waiting/message").asText().contains(HelperPod.NO_SUCH_COMMAND);
  }

  public Meta meta() {
    return pod.meta();
  }

  public String attempt() {
    return meta().labels().getOrDefault(Keys.ATTEMPT, "");
  }

  public String target() {
    return meta().labels().getOrDefault(Keys.TARGET, "");
  }
}
