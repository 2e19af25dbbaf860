package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is visibly wrong with a pod. The description holds no counter or back-off, so that it stays
 * the same while the kubelet retries.
 *
 * @param detail the cluster's words, which may vary from try to try; may be empty
 * @param current false if the container is running again or has exited only once, and may recover
 */
public record Fault(String description, String detail, boolean current) {
  private static final Set<String> IMAGE_ERRORS =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "InvalidImageName",
          "ErrImageNeverPull",
          "ImageInspectError",
          "RegistryUnavailable",
          "SignatureValidationFailed");
  private static final Set<String> CONFIG_ERRORS =
      Set.of("CreateContainerConfigError", "CreateContainerError");
  private static final Set<String> CRASHES =
      Set.of("CrashLoopBackOff", "RunContainerError", "PostStartHookError");

  /** After this long the kubelet forgets a container's earlier crashes. */
  private static final Duration STABLE_RUN = Duration.ofMinutes(10);

  private static final String CRASH = "crashes in ";
  private static final Pattern CRASHING_CONTAINER = Pattern.compile(CRASH + "container (\\S+)");

  public boolean isCrash() {
    return description.startsWith(CRASH);
  }

  public Optional<String> crashingContainer() {
    Matcher crash = CRASHING_CONTAINER.matcher(description);
    return crash.lookingAt() ? Optional.of(crash.group(1)) : Optional.empty();
  }

  static Optional<Fault> of(JsonNode pod) {
    JsonNode scheduled = Pod.condition(pod, "PodScheduled");
    if (scheduled.path("reason").asText().equals("Unschedulable")) {
      return Optional.of(
          new Fault(
              "cannot be scheduled: " + Text.clause(scheduled.path("message").asText()), "", true));
    }
    return Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
        .flatMap(statuses -> Json.items(pod.at(statuses)).stream())
        .filter(container -> !container.path("ready").asBoolean())
        .flatMap(container -> ofContainer(container).stream())
        .max(Comparator.comparing(Fault::current));
  }

  private static String pullError(JsonNode status) {
    return Text.clause(
        status
            .at("/state/waiting/message")
            .asText()
            .replaceFirst("^Back-off pulling image \"[^\"]*\"(: ErrImagePull: )?", ""));
  }

  /** One exit is no crash loop: the kubelet restarts the container, which may well be fine then. */
  private static boolean crashedAgain(JsonNode status) {
    JsonNode end = status.at("/state/terminated");
    Duration ran =
        Duration.between(
            Meta.time(end.path("startedAt")).orElse(Instant.EPOCH),
            Meta.time(end.path("finishedAt")).orElse(Instant.EPOCH));
    return end.path("exitCode").asInt() != 0
        && status.path("lastState").has("terminated")
        && ran.compareTo(STABLE_RUN) < 0;
  }

  private static Optional<Fault> ofContainer(JsonNode status) {
    String container = "container " + status.path("name").asText();
    String waiting = status.at("/state/waiting/reason").asText();
    if (IMAGE_ERRORS.contains(waiting)) {
      return Optional.of(
          new Fault(
              "cannot pull image " + status.path("image").asText() + " for " + container,
              pullError(status),
              true));
    }
    if (CONFIG_ERRORS.contains(waiting)) {
      String cause = Text.clause(status.at("/state/waiting/message").asText(waiting));
      return Optional.of(new Fault("cannot start " + container + ": " + cause, "", true));
    }
    boolean down = CRASHES.contains(waiting) || crashedAgain(status);
    JsonNode end =
        status
            .path(status.path("state").has("terminated") ? "state" : "lastState")
            .path("terminated");
    if (!down && end.path("exitCode").asInt() == 0) {
      return Optional.empty();
    }
    String how =
        end.isMissingNode()
            ? waiting
            : end.path("reason").asText("Error") + ", exit code " + end.path("exitCode").asInt();
    return Optional.of(new Fault(CRASH + container + " (" + how + ")", "", down));
  }
}
