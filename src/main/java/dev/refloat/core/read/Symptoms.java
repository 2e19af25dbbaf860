package dev.refloat.core.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Fault;
import dev.refloat.workload.Pod;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asks Events for the causes that a pod's own status does not give. Read only for what is not
 * Ready.
 */
public final class Symptoms {
  private static final int MOST_PODS = 3;
  private static final Pattern MISSING_CONFIG =
      Pattern.compile(
          "(configmap|secret) \"[^\"]+\" not found|references non-existent (config|secret) key");
  private static final Pattern PROBE =
      Pattern.compile(
          "^(Readiness|Startup|Liveness) probe (?:failed|errored)(?:: HTTP probe failed with"
              + " (statuscode: [0-9]+))?");

  private static final Pattern VOLUME = Pattern.compile("for volume \"([^\"]+)\"");

  private final Api api;
  private final String namespace;

  Symptoms(Api api, String namespace) {
    this.api = api;
    this.namespace = namespace;
  }

  /** The same pods, the first few unready ones with what Events say of them. */
  public List<Pod> explain(List<Pod> pods) {
    Map<Pod, Pod> explained = new HashMap<>();
    pods.stream()
        .filter(
            pod ->
                !pod.ready()
                    && !pod.meta().deleting()
                    && (pod.node().isEmpty() || pod.fault().map(Fault::isCrash).orElse(true)))
        .sorted(Comparator.comparing((Pod pod) -> pod.name().length()).thenComparing(Pod::name))
        .limit(MOST_PODS)
        .forEach(
            pod ->
                (pod.node().isEmpty() ? ofClaims(pod) : ofKubelet(pod))
                    .ifPresent(fault -> explained.put(pod, pod.with(fault))));
    return pods.stream().map(pod -> explained.getOrDefault(pod, pod)).toList();
  }

  /**
   * Why a StatefulSet's controller could not create a pod, if it has said so since it last created
   * one.
   */
  Optional<String> creationFailure(Child set, List<Pod> pods) {
    Instant lastSuccess =
        pods.stream()
            .map(pod -> pod.meta().created())
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    return warnings(set.uid())
        .filter(
            event ->
                event.path("reason").asText().equals("FailedCreate")
                    && !message(event).contains("already exists"))
        .filter(
            event ->
                !Meta.time(event.path("lastTimestamp")).orElse(Instant.MAX).isBefore(lastSuccess))
        .findFirst()
        .map(event -> message(event).replaceFirst("^.*? failed error: ", ""));
  }

  /** The controller tells nobody when a pod's name is taken. */
  Optional<String> nameTaken(Child set, String name) {
    return api.findMatching(ApiType.POD, namespace, name, "")
        .map(Meta::of)
        .filter(pod -> !pod.deleting() && !pod.controlledBy(set.uid()))
        .flatMap(
            pod ->
                pod.controller()
                    .map(owner -> "that belongs to " + owner.kind() + " " + owner.name())
                    .or(
                        () ->
                            Optional.of(
                                    "whose labels do not match the selector "
                                        + set.selector()
                                        + "; give it those labels again, or delete it")
                                .filter(any -> !set.selector().matches(pod.labels()))))
        .map(which -> "the name " + name + " is taken by a pod " + which);
  }

  Optional<Claim> claim(String name) {
    return api.find(ApiType.CLAIM, namespace, name).map(Claim::of);
  }

  private Optional<Fault> ofClaims(Pod pod) {
    return pod.claims().stream()
        .sorted()
        .flatMap(name -> claim(name).stream())
        .filter(claim -> !claim.bound())
        .flatMap(
            claim -> {
              Optional<String> why =
                  warnings(claim.meta().uid()).findFirst().map(Symptoms::message);
              // A claim may also be waiting for its pod to be scheduled; then the pod's own cause
              // stands.
              boolean blocks = why.isPresent() || pod.trouble().contains("unbound");
              return blocks
                  ? Stream.of(
                      new Fault(
                          "waits for PVC " + claim.meta().name() + " to be bound",
                          why.orElse(""),
                          pod.visiblyBroken()))
                  : Stream.empty();
            })
        .findFirst();
  }

  private Optional<Fault> ofKubelet(Pod pod) {
    return warnings(pod.meta().uid())
        .flatMap(
            event ->
                pod
                    .fault()
                    .map(crash -> kill(crash, event))
                    .orElseGet(() -> fault(pod, event))
                    .stream())
        .findFirst();
  }

  /** A container that the kubelet has killed looks like one that crashed. */
  private static Optional<Fault> kill(Fault crash, JsonNode event) {
    Matcher probe = PROBE.matcher(message(event));
    String cause =
        event.path("reason").asText().equals("FailedPostStartHook")
            ? "postStart hook"
            : probe.find() && !probe.group(1).equals("Readiness")
                ? probe.group(1).toLowerCase(Locale.ROOT) + " probe"
                : "";
    return Optional.of(
            new Fault(
                crash.description(),
                "the " + cause + " of container " + container(event) + " has failed",
                crash.current()))
        .filter(any -> !cause.isEmpty());
  }

  private static String container(JsonNode event) {
    return event.at("/involvedObject/fieldPath").asText().replaceAll(".*\\{(.*)}", "$1");
  }

  private static Optional<Fault> fault(Pod pod, JsonNode event) {
    String message = message(event);
    Matcher probe = PROBE.matcher(message);
    if (probe.find()) {
      // The rest of that message is the probe's output, which is the container's and not ours to
      // show.

      return Optional.of(
          new Fault(
              "fails the "
                  + probe.group(1).toLowerCase(Locale.ROOT)
                  + " probe of container "
                  + container(event),
              requireNonNullElse(probe.group(2), ""),
              false));
    }
    // Once a container has run, these are past.
    if (pod.started() || message.startsWith("Unable to attach or mount volumes")) {
      return Optional.empty();
    }
    Matcher named = VOLUME.matcher(message);
    String volume = named.find() ? "volume " + named.group(1) : "a volume";
    return switch (event.path("reason").asText()) {
      case "FailedMount", "FailedMapVolume" ->
          Optional.of(
              new Fault("cannot mount " + volume, message, MISSING_CONFIG.matcher(message).find()));
      case "FailedAttachVolume" ->
          Optional.of(new Fault("cannot attach " + volume, message, false));
      case "FailedMountOnFilesystemMismatch", "FileSystemResizeFailed" ->
          Optional.of(new Fault("cannot mount " + volume, message, false));
      case "VolumePermissionChangeInProgress" ->
          Optional.of(
              new Fault("waits for the files of a volume to get its fsGroup", message, false));
      case "FailedCreatePodSandBox",
          "FailedPodSandBoxStatus",
          "NetworkNotReady",
          "FailedCreatePodContainer" ->
          Optional.of(new Fault("gets no sandbox", message, false));
      case "FailedPrepareDynamicResources" ->
          Optional.of(new Fault("does not get its devices", message, false));
      case "FailedValidation", "FailedSync" ->
          Optional.of(new Fault("is not started by its kubelet", message, false));
      default -> Optional.empty();
    };
  }

  /** The newest first, by creation: an Event that merely repeats keeps its place. */
  Stream<JsonNode> warnings(String uid) {
    Request request =
        Request.get(ApiType.EVENT.in(namespace))
            .with("fieldSelector", "type=Warning,involvedObject.uid=" + uid);
    return Json.items(api.send(request).path("items")).stream()
        .sorted(
            Comparator.comparing((JsonNode event) -> Meta.of(event).created())
                .thenComparing(event -> Meta.of(event).name())
                .reversed());
  }

  private static String message(JsonNode event) {
    return Text.clause(
        event.path("message").asText().replace("(combined from similar events): ", ""));
  }
}
