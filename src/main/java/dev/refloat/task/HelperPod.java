package dev.refloat.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Keys;
import dev.refloat.api.Probe;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.render.PodTemplate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A pod that tries a template or runs a command beside a workload. It has none of the workload's
 * labels, claims, ports or priority, and is never Ready.
 *
 * @param target the UID of the pod that it asks about; empty for a trial
 * @param fullSize whether it asks for the workload's own CPU and memory, as a LimitRange may demand
 */
public record HelperPod(
    HelperOwner owner,
    String task,
    String attempt,
    String target,
    PodTemplate template,
    Work work,
    HelperPodsSpec marks,
    boolean fullSize)
    implements NewObject {
  public static final String TRIAL = "trial";

  /** No image has it, so the kubelet does all but start a program. */
  public static final String NO_SUCH_COMMAND = "/refloat-trial-starts-nothing";

  /** The container of a command. Admission may add others. */
  public static final String CONTAINER = "run";

  private static final List<String> OF_POD =
      List.of(
          "serviceAccountName",
          "serviceAccount",
          "automountServiceAccountToken",
          "securityContext",
          "imagePullSecrets",
          "tolerations",
          "runtimeClassName",
          "os",
          "hostUsers",
          "dnsPolicy",
          "dnsConfig",
          "hostAliases",
          "enableServiceLinks");
  private static final List<String> OF_CONTAINER =
      List.of(
          "name", "image", "imagePullPolicy", "env", "envFrom", "securityContext", "volumeMounts");

  /** An inline CSI volume is how secret stores deliver. */
  private static final List<String> CONFIGURATION =
      List.of("configMap", "secret", "projected", "downwardAPI", "csi", "image");

  /** What the pod is for. */
  public sealed interface Work {}

  /**
   * Shows whether the kubelet could start these.
   *
   * @param ownContainers whether the template's are among them
   * @param node empty to leave it to the scheduler
   */
  public record Trial(boolean ownContainers, List<String> otherImages, String node)
      implements Work {}

  /**
   * Runs a command, if possible on that node.
   *
   * @param keepsOutput whether the pod's status is to have the end of the output after a failure
   */
  public record Command(Probe.Run run, Map<String, String> env, String node, boolean keepsOutput)
      implements Work {}

  public String name() {
    return owner.name(task, attempt, target);
  }

  public HelperPod inFullSize() {
    return new HelperPod(owner, task, attempt, target, template, work, marks, true);
  }

  @Override
  public ObjectNode object() {
    JsonNode asked = template.node().path("spec");
    ObjectNode spec =
        Json.copy(asked)
            .retain(OF_POD)
            .put("restartPolicy", "Never")
            .put("terminationGracePeriodSeconds", 2);
    spec.putArray("readinessGates").addObject().put("conditionType", Keys.PREFIX + "never-ready");
    if (work instanceof Trial trial) {
      addTrial(spec, asked, trial);
    } else {
      addCommand(spec, asked, (Command) work);
    }
    ObjectNode labels = owner.labels(task, attempt).put(Keys.TARGET, target);
    ObjectNode pod = owner.object("v1", "Pod", name(), labels).set("spec", spec);
    HelperResources.setOnPod(spec, asked, fullSize);
    HelperPlacement.tolerateDevices(spec, asked);
    mark(pod, marks);
    return pod;
  }

  public static void mark(ObjectNode pod, HelperPodsSpec marks) {
    marks.labels().forEach((key, value) -> pod.withObject("/metadata/labels").put(key, value));
    marks
        .annotations()
        .forEach((key, value) -> pod.withObject("/metadata/annotations").put(key, value));
  }

  /** Init containers go beside the others: one that cannot start would hide them. */
  private void addTrial(ObjectNode spec, JsonNode asked, Trial trial) {
    List<JsonNode> originals = new ArrayList<>();
    if (trial.ownContainers()) {
      Stream.of("initContainers", "containers")
          .forEach(list -> asked.path(list).forEach(originals::add));
    }
    for (String image : trial.otherImages()) {
      originals.add(
          Json.copy(asked.at("/containers/0"))
              .retain("securityContext", "resources")
              .put("name", "check-" + Text.digest(image))
              .put("image", image));
    }
    Map<String, JsonNode> volumes = volumes(asked, CONFIGURATION);
    for (JsonNode original : originals) {
      ObjectNode container = container(original, volumes.keySet());
      container.putArray("command").add(NO_SUCH_COMMAND);
      // Each at a place of its own: the original's may lie in a volume that is not here.
      List<String> mounted = container.path("volumeMounts").findValuesAsText("name");
      ArrayNode mounts = container.putArray("volumeMounts");
      mounted.stream()
          .distinct()
          .forEach(
              name -> mounts.addObject().put("name", name).put("mountPath", "/refloat/" + name));
      spec.withArrayProperty("containers").add(container);
    }
    addMounted(spec, volumes);
    if (trial.node().isEmpty()) {
      HelperPlacement.askLike(spec, asked);
    } else {
      spec.put("nodeName", trial.node());
    }
  }

  private void addCommand(ObjectNode spec, JsonNode asked, Command command) {
    Map<String, JsonNode> volumes =
        volumes(asked, Stream.concat(CONFIGURATION.stream(), Stream.of("emptyDir")).toList());
    ObjectNode container =
        container(asked.at("/containers/0"), volumes.keySet()).put("name", CONTAINER);
    ObjectNode own = Json.copy(command.run().container());
    // The later of two with one name counts, and can refer to the earlier.
    ArrayNode env = container.withArrayProperty("env");
    new TreeMap<>(command.env())
        .forEach((name, value) -> env.addObject().put("name", name).put("value", value));
    env.addAll(Json.items(own.path("env")));
    if (command.keepsOutput()) {
      container.put("terminationMessagePolicy", "FallbackToLogsOnError");
    }
    if (own.has("image")) {
      container.remove("imagePullPolicy");
    }
    spec.putArray("containers").add(container.setAll(own.<ObjectNode>without("env")));
    spec.put("activeDeadlineSeconds", command.run().timeout().toSeconds());
    addMounted(spec, volumes);
    spec.findParents("containerName")
        .forEach(reference -> ((ObjectNode) reference).put("containerName", CONTAINER));
    HelperPlacement.askLike(spec, asked);
    HelperPlacement.prefer(spec, command.node());
  }

  private ObjectNode container(JsonNode original, Set<String> volumes) {
    ObjectNode container = Json.copy(original).retain(OF_CONTAINER);
    container
        .withArrayProperty("volumeMounts")
        .removeIf(mount -> !volumes.contains(mount.path("name").asText()));
    // An init container would have written that file.
    container
        .withArrayProperty("env")
        .removeIf(variable -> variable.path("valueFrom").has("fileKeyRef"));
    HelperResources.set(container, original, fullSize);
    return container;
  }

  private static Map<String, JsonNode> volumes(JsonNode asked, List<String> sources) {
    Map<String, JsonNode> volumes = new TreeMap<>();
    Json.items(asked.path("volumes")).stream()
        .filter(volume -> sources.stream().anyMatch(volume::has))
        .forEach(volume -> volumes.put(volume.path("name").asText(), volume.deepCopy()));
    return volumes;
  }

  private static void addMounted(ObjectNode spec, Map<String, JsonNode> volumes) {
    Set<String> mounted = new HashSet<>();
    spec.findValues("volumeMounts")
        .forEach(mounts -> mounted.addAll(mounts.findValuesAsText("name")));
    volumes.forEach(
        (name, volume) -> {
          if (mounted.contains(name)) {
            spec.withArrayProperty("volumes").add(volume);
          }
        });
  }
}
