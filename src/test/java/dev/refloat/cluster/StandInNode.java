package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.PodTemplate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Plays scheduler and kubelet. No container runs: a pod does what the name of its image says.
 *
 * <p>An image name that contains {@code missing} cannot be pulled, {@code crash} exits with 1,
 * {@code unready} never passes its readiness probe, and {@code slow-N} needs N seconds. The
 * annotation {@link #ACTS_AS} stands in for the image name of a running pod; with {@code linger} in
 * it the pod does not finish terminating. With the annotation {@link #NODES} a set's pods take
 * those nodes in turn. A resize is made at once, unless it is to 1Ti of memory, which is
 * infeasible. A pod crashes if its env has a ConfigMap's key CONFIG, and that is bad.
 */
public final class StandInNode implements AutoCloseable {
  public static final String ACTS_AS = "stand-in/acts-as";
  public static final String NODES = "stand-in/nodes";
  public static final String HOSTNAME = "kubernetes.io/hostname";

  public static final String NODE = "stand-in";
  private static final Pattern SLOW = Pattern.compile("slow-([0-9]+)");

  // A creation timestamp has only whole seconds.
  private final Map<String, Instant> started = new ConcurrentHashMap<>();
  private final Map<String, Boolean> badConfig = new ConcurrentHashMap<>();
  private final StandInServers servers = new StandInServers();
  private final Map<String, StandInProgram> programs = new ConcurrentHashMap<>();
  private final Map<String, Boolean> successes = new ConcurrentHashMap<>();
  private final Set<String> silentNodes = ConcurrentHashMap.newKeySet();
  private final Api api;
  private final AutoCloseable pods;

  private final Optional<StandInDisks> disks;

  StandInNode(Cluster cluster, Optional<StandInDisks> disks) {
    this.disks = disks;
    this.api = cluster.api();
    setNode(cluster, NODE, true);
    this.pods =
        new StandIn<>(cluster.informer(io.fabric8.kubernetes.api.model.Pod.class), this::tend);
  }

  public static void setNode(Cluster cluster, String name, boolean ready) {
    cluster.apply(
        "{apiVersion: v1, kind: Node, metadata: {name: %1$s, labels: {%2$s: %1$s}}}"
            .formatted(name, HOSTNAME));
    reportNode(cluster.api(), name, ready);
  }

  /** From now on that answers for the namespace's pods, in place of the names of their images. */
  public void run(String namespace, StandInProgram program) {
    programs.put(namespace, program);
  }

  /** As in a power loss: its pods turn unready, and none starts or finishes terminating. */
  public void silence(String node) {
    silentNodes.add(node);
    reportNode(api, node, false);
    for (JsonNode pod : api.list(ApiType.POD, "", "")) {
      if (pod.at("/spec/nodeName").asText().equals(node)) {
        try {
          reportUnready(Json.copy(pod).put("apiVersion", "v1").put("kind", "Pod"));
        } catch (ApiException outdated) {
          // The change that came first brings the pod to tend.
        }
      }
    }
  }

  public void revive(String node) {
    reportNode(api, node, true);
    silentNodes.remove(node);
  }

  private void reportUnready(JsonNode pod) {
    servers.stop(Meta.of(pod).uid());
    if (Pod.condition(pod, "Ready").path("status").asText().equals("True")) {
      ObjectNode status = Json.copy(pod.path("status"));
      status
          .putArray("conditions")
          .add(condition(pod, "PodScheduled", true))
          .add(condition(pod, "Ready", false));
      report(pod, status);
    }
  }

  private static void reportNode(Api api, String name, boolean ready) {
    JsonNode status =
        Yaml.parse(
            "status: {conditions: [{type: Ready, status: '%s'}]}"
                .formatted(ready ? "True" : "Unknown"));
    api.send(Request.mergePatch(ApiType.NODE.at("", name) + "/status", status));
  }

  private Optional<Duration> tend(JsonNode pod) {
    Meta meta = Meta.of(pod);
    String script =
        meta.annotation(ACTS_AS)
            .orElse(String.join(" ", pod.at("/spec/containers").findValuesAsText("image")));
    if (silentNodes.contains(pod.at("/spec/nodeName").asText())) {
      reportUnready(pod);
      return Optional.of(Duration.ofMillis(500));
    }
    Optional<StandInProgram> program = Optional.ofNullable(programs.get(meta.namespace()));
    if (meta.deleting()) {
      servers.stop(meta.uid());
      if (!script.contains("linger")) {
        disks.ifPresent(some -> some.stop(meta.uid()));
        if (disks.isPresent() && !meta.finalizers().isEmpty() && !Pod.finished(pod)) {
          report(pod, runOnce(pod, true));
        }
        ObjectNode options = Json.object().put("gracePeriodSeconds", 0);
        options.putObject("preconditions").put("uid", meta.uid());
        api.send(new Request("DELETE", Cluster.path(pod), Map.of(), "application/json", options));
      }
      return Optional.empty();
    }
    if (disks.filter(some -> !some.start(pod)).isPresent()) {
      return Optional.of(Duration.ofMillis(200));
    }
    if (!pod.path("spec").has("nodeName")) {
      return new StandInScheduler(api).bind(pod) ? Optional.empty() : reportUnschedulable(pod);
    }
    if (pod.at("/spec/restartPolicy").asText().equals("Never") && !script.contains("missing")) {
      report(
          pod,
          runOnce(
              pod,
              program
                  .map(own -> successes.computeIfAbsent(meta.uid(), uid -> own.succeeds(pod)))
                  .orElse(!script.contains("sick"))));
      return Optional.empty();
    }
    Matcher slow = SLOW.matcher(script);
    Duration toGo =
        slow.find()
            ? Duration.between(
                Instant.now(),
                started
                    .computeIfAbsent(meta.uid(), uid -> Instant.now())
                    .plusSeconds(Long.parseLong(slow.group(1))))
            : Duration.ZERO;
    boolean starting = toGo.compareTo(Duration.ZERO) > 0;
    ObjectNode status = run(pod, starting ? "unready" : startedOnBadConfig(pod) ? "crash" : script);
    reportResources(pod, status);
    Optional.ofNullable(new PodTemplate(pod).ports().get("stand-in"))
        .ifPresent(
            port ->
                status.put(
                    "podIP",
                    servers.serve(
                        meta.uid(),
                        port,
                        program
                            .<StandInServers.Replies>map(
                                own -> path -> Optional.of(own.answers(pod, path)))
                            .orElse(StandInServers.following(script)))));
    if (status.findValuesAsText("reason").contains("ImagePullBackOff")
        && !pod.path("status").has("containerStatuses")) {
      warn(meta, "Failed", "Failed to pull image");
    }
    report(pod, status);
    return starting ? Optional.of(toGo) : Optional.empty();
  }

  /** A container reads its env once, at its start. */
  private boolean startedOnBadConfig(JsonNode pod) {
    Meta meta = Meta.of(pod);
    return pod.at("/spec/containers").findValues("configMapKeyRef").stream()
        .filter(reference -> reference.path("key").asText().equals("CONFIG"))
        .anyMatch(
            reference ->
                badConfig.computeIfAbsent(
                    meta.uid(),
                    uid ->
                        api.find(
                                ApiType.CONFIG_MAP,
                                meta.namespace(),
                                reference.path("name").asText())
                            .filter(map -> map.at("/data/CONFIG").asText().equals("bad"))
                            .isPresent()));
  }

  /** As a kubelet does, before the status that says the same. */
  private void warn(Meta pod, String reason, String message) {
    ObjectNode event =
        Json.object().put("type", "Warning").put("reason", reason).put("message", message);
    event.putObject("metadata").put("generateName", pod.name() + "-");
    event
        .putObject("involvedObject")
        .put("kind", "Pod")
        .put("namespace", pod.namespace())
        .put("name", pod.name())
        .put("uid", pod.uid());
    api.send(Request.create(ApiType.EVENT.in(pod.namespace()), event));
  }

  private Optional<Duration> reportUnschedulable(JsonNode pod) {
    ObjectNode status = Json.object().put("phase", "Pending");
    status
        .putArray("conditions")
        .add(
            condition(pod, "PodScheduled", false)
                .put("reason", "Unschedulable")
                .put("message", "No node matches the pod's node selector."));
    report(pod, status);
    return Optional.of(Duration.ofSeconds(5));
  }

  private static ObjectNode run(JsonNode pod, String script) {
    boolean ready = Stream.of("missing", "crash", "unready", "done").noneMatch(script::contains);
    ObjectNode status =
        Json.object()
            .put(
                "phase",
                script.contains("missing")
                    ? "Pending"
                    : script.contains("done") ? "Succeeded" : "Running");
    status
        .putArray("conditions")
        .add(condition(pod, "PodScheduled", true))
        .add(condition(pod, "Ready", ready));
    for (JsonNode container : pod.at("/spec/containers")) {
      ObjectNode state =
          status
              .withArrayProperty("containerStatuses")
              .addObject()
              .put("name", container.path("name").asText())
              .put("image", container.path("image").asText())
              .put("imageID", "")
              .put("ready", ready)
              .put("restartCount", 0);
      if (script.contains("missing")) {
        state.withObject("/state/waiting").put("reason", "ImagePullBackOff");
      } else if (script.contains("crash")) {
        state.withObject("/state/waiting").put("reason", "CrashLoopBackOff");
        state.withObject("/lastState/terminated").put("reason", "Error").put("exitCode", 1);
      } else {
        state.withObject("/state/running");
      }
    }
    return status;
  }

  private static void reportResources(JsonNode pod, ObjectNode status) {
    JsonNode containers = pod.at("/spec/containers");
    for (int index = 0; index < containers.size(); index++) {
      JsonNode asked = containers.get(index).path("resources");
      JsonNode running = pod.at("/status/containerStatuses/" + index + "/resources");
      boolean infeasible =
          asked.at("/requests/memory").asText().equals("1Ti")
              && running.isObject()
              && !running.equals(asked);
      if (infeasible) {
        status
            .withArrayProperty("conditions")
            .add(
                condition(pod, "PodResizePending", true)
                    .put("reason", "Infeasible")
                    .put("observedGeneration", Meta.of(pod).generation())
                    .put("message", "Node didn't have enough capacity: memory"));
      }
      if (!asked.isEmpty()) {
        status
            .withObject("/containerStatuses/" + index)
            .set("resources", infeasible ? running : asked);
      }
    }
  }

  private static ObjectNode runOnce(JsonNode pod, boolean succeeds) {
    boolean starts = !pod.at("/spec/containers/0/command/0").asText().startsWith("/");
    int exitCode = !starts ? 128 : succeeds ? 0 : 1;
    ObjectNode status = run(pod, "done").put("phase", exitCode == 0 ? "Succeeded" : "Failed");
    for (JsonNode container : status.path("containerStatuses")) {
      ((ObjectNode) container)
          .putObject("state")
          .putObject("terminated")
          .put("exitCode", exitCode)
          .put("reason", !starts ? "StartError" : exitCode == 0 ? "Completed" : "Error");
    }
    return status;
  }

  private static ObjectNode condition(JsonNode pod, String type, boolean holds) {
    String status = holds ? "True" : "False";
    JsonNode last = Pod.condition(pod, type);
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return Json.object()
        .put("type", type)
        .put("status", status)
        .put(
            "lastTransitionTime",
            last.path("status").asText().equals(status)
                ? last.path("lastTransitionTime").asText(now)
                : now);
  }

  private void report(JsonNode pod, ObjectNode status) {
    if (!essence(status).equals(essence(pod.path("status")))) {
      ObjectNode patch = Json.object().set("status", status);
      patch
          .putObject("metadata")
          .put("resourceVersion", pod.at("/metadata/resourceVersion").asText());
      api.send(Request.mergePatch(Cluster.path(pod) + "/status", patch));
    }
  }

  private static List<List<String>> essence(JsonNode status) {
    return List.of(
        status.path("conditions").findValuesAsText("status"),
        status.path("containerStatuses").findValuesAsText("reason").stream().sorted().toList(),
        status.path("containerStatuses").findValues("resources").stream()
            .map(Json::write)
            .toList());
  }

  @Override
  public void close() throws Exception {
    pods.close();
    servers.close();
  }
}
