package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A copy pod.
 *
 * @param containers those that copy, each named after its claim template
 * @param ends of the containers that have ended, by name
 * @param refusal why its kubelet refused or evicted it; then its exit codes say nothing
 * @param interrupted whether it ended with its node, so that the same pod would work again
 */
public record CopyRun(
    Pod pod,
    List<String> containers,
    Map<String, End> ends,
    Optional<String> refusal,
    boolean interrupted) {
  /**
   * How one container ended.
   *
   * @param reason the kubelet's
   * @param owner of the data, as UID:GID; may be empty
   * @param error the name of the system's error; may be empty
   */
  public record End(int exitCode, String reason, CopyUser user, String owner, String error) {}

  public static CopyRun of(JsonNode object) {
    Map<String, CopyUser> users = new TreeMap<>();
    for (JsonNode container : object.at("/spec/containers")) {
      if (container
          .path("volumeMounts")
          .findValuesAsText("mountPath")
          .contains("/refloat/target")) {
        users.put(container.path("name").asText(), userOf(container));
      }
    }
    Map<String, End> ends = new TreeMap<>();
    for (JsonNode status : object.at("/status/containerStatuses")) {
      String name = status.path("name").asText();
      CopyUser user = users.get(name);
      if (user != null && status.at("/state/terminated").isObject()) {
        ends.put(name, end(status.at("/state/terminated"), user));
      }
    }
    Optional<String> refusal = Optional.ofNullable(object.at("/status/reason").textValue());
    Pod pod = Pod.of(object);
    boolean interrupted =
        (pod.over() && ends.size() < users.size())
            || ends.values().stream().anyMatch(end -> end.reason().endsWith("Unknown"));
    return new CopyRun(
        pod, List.copyOf(users.keySet()), ends, refusal, interrupted && refusal.isEmpty());
  }

  private static CopyUser userOf(JsonNode container) {
    return container
        .path("env")
        .valueStream()
        .filter(variable -> variable.path("name").asText().equals(CopyPod.USER))
        .map(variable -> new CopyUser(variable.path("value").asText()))
        .findFirst()
        .orElse(CopyUser.PROGRAM);
  }

  private static End end(JsonNode terminated, CopyUser user) {
    String[] verdict = (terminated.path("message").asText() + "\n").split("\n", -1);
    return new End(
        terminated.path("exitCode").asInt(-1),
        terminated.path("reason").asText(),
        user,
        verdict[0],
        Text.line(verdict[1], 100));
  }

  public CopyRun with(Pod explained) {
    return new CopyRun(explained, containers, ends, refusal, interrupted);
  }

  public boolean ended() {
    return !containers.isEmpty() && ends.size() == containers.size();
  }

  public boolean succeeded(String container) {
    End end = ends.get(container);
    return end != null && end.exitCode() == 0;
  }

  public Meta meta() {
    return pod.meta();
  }
}
