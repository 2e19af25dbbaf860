package dev.refloat.feature.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.task.HelperOwner;
import dev.refloat.task.HelperPlacement;
import dev.refloat.task.HelperPod;
import dev.refloat.task.HelperResources;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.ResourceOwner;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pod that copies claims with {@code copy.sh}, one container for each.
 *
 * @param about tells it from the pods of other copies, whose results say nothing of this one
 * @param live a pod of the workload as it runs, or else the template
 * @param last whether nothing writes any more, and the two sides are to be compared
 */
public record CopyPod(
    HelperOwner workload,
    Meta record,
    String about,
    Settings settings,
    PodTemplate template,
    PodTemplate live,
    List<Copy> copies,
    Place place,
    boolean last) {
  public static final String TASK = "copy";

  /** The variable that tells whom a container was to run as. */
  public static final String USER = "COPY_AS";

  private static final String SCRIPT = script();
  private static final String HOME = "/refloat";
  private static final List<String> OF_TEMPLATE =
      List.of("serviceAccountName", "imagePullSecrets", "tolerations", "hostUsers", "os");

  /** What the operator's flags and the resource say of every copy. */
  public record Settings(String image, boolean keepOwners, HelperPodsSpec marks) {}

  /**
   * One claim to another.
   *
   * @param volume the name by which the template mounts it
   * @param source empty if it cannot be mounted twice, and then the target is only bound and tried
   * @param adopt whether an earlier version has written the target, and so left no marker
   */
  public record Copy(
      String volume,
      String source,
      String target,
      BigDecimal room,
      ProgramUser program,
      CopyUser user,
      boolean adopt) {}

  /** Where it runs. */
  public sealed interface Place {}

  /** On that node, even a cordoned one. */
  public record Pinned(String node) implements Place {}

  /** On a node that the template asks for, and best on that one. */
  public record Preferring(String node) implements Place {}

  /** Where the template would put a further member. The others are at these values of labels. */
  public record Apart(Map<String, Set<String>> taken) implements Place {}

  /**
   * One way to ask for the pod. Admission may refuse root, a user that it has not chosen, or a pod
   * with no requests.
   */
  public record Variant(boolean root, boolean guessUser, boolean fullSize) {}

  private static String script() {
    try (InputStream in = requireNonNull(CopyPod.class.getResourceAsStream("copy.sh"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An edit that changes the pod changes its name too, so an outdated one is replaced. */
  public String name() {
    JsonNode asked =
        Json.copy(template.node().path("spec"))
            .retain(
                Stream.concat(
                        OF_TEMPLATE.stream(),
                        Stream.of("nodeSelector", "affinity", "securityContext"))
                    .toList());
    String attempt =
        Text.digest(
            about,
            Boolean.toString(last),
            Json.digest(Json.tree(settings)),
            Json.digest(asked),
            copies.stream()
                .map(copy -> copy.source() + " " + copy.user().name())
                .collect(joining(",")));
    return new HelperOwner(
            new ResourceOwner(Kind.STATEFUL_SET, workload.resource().name(), record.uid()))
        .name(TASK, attempt, "");
  }

  /** In the order in which to try them, with no two alike. */
  public List<Variant> variants() {
    Set<ObjectNode> seen = new HashSet<>();
    return Stream.of(false, true)
        .flatMap(
            fullSize ->
                Stream.of(
                    new Variant(true, true, fullSize),
                    new Variant(false, true, fullSize),
                    new Variant(false, false, fullSize)))
        .sorted(Comparator.comparing(variant -> !variant.root()))
        .filter(variant -> seen.add(object(variant)))
        .toList();
  }

  public ObjectNode object(Variant variant) {
    JsonNode asked = template.node().path("spec");
    ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode meta = pod.putObject("metadata").put("name", name());
    meta.putObject("labels").put(MoveKeys.COPY_FOR, workload.label()).put(Keys.TASK, TASK);
    meta.putObject("annotations")
        .put("karpenter.sh/do-not-disrupt", "true")
        .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
    HelperPod.mark(pod, settings.marks());
    meta.putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "apps/v1")
        .put("kind", "ControllerRevision")
        .put("name", record.name())
        .put("uid", record.uid())
        .put("controller", workload.controls());
    ObjectNode spec =
        Json.copy(asked)
            .retain(OF_TEMPLATE)
            .put("restartPolicy", "Never")
            .put("terminationGracePeriodSeconds", 1)
            .put("automountServiceAccountToken", false)
            .put("enableServiceLinks", false);
    spec.putArray("readinessGates").addObject().put("conditionType", Keys.PREFIX + "never-ready");
    // Else the kubelet would change the group and mode of all that the first copy has written.
    spec.set(
        "securityContext",
        Json.copy(copies.get(0).program().ofPod())
            .put("fsGroupChangePolicy", "OnRootMismatch")
            .without("sysctls"));
    spec.putArray("volumes").addObject().put("name", "work").putObject("emptyDir");
    IntStream.range(0, copies.size()).forEach(index -> addContainer(spec, index, variant));
    live.node()
        .at("/spec/tolerations")
        .forEach(toleration -> HelperPlacement.tolerate(spec, toleration));
    HelperResources.setOnPod(spec, asked, variant.fullSize());
    HelperPlacement.tolerateDevices(spec, asked);
    place(spec, asked);
    return pod.set("spec", spec);
  }

  private void addContainer(ObjectNode spec, int index, Variant variant) {
    Copy copy = copies.get(index);
    CopyUser user =
        copy.user().equals(CopyUser.ROOT) && !variant.root() ? CopyUser.PROGRAM : copy.user();
    ProgramUser program = variant.guessUser() ? copy.program().orNobody() : copy.program();
    ObjectNode container =
        spec.withArrayProperty("containers")
            .addObject()
            .put("name", copy.volume())
            .put("image", settings.image())
            .put("workingDir", HOME)
            .put("terminationMessagePath", HOME + "/verdict")
            .set("securityContext", user.securityContext(program));
    container.putArray("command").add("sh").add("-c").add(SCRIPT);
    Map<String, Object> env = new LinkedHashMap<>();
    env.put("MARKER", ".refloat-copy-" + Text.digest(record.namespace(), copy.target()));
    env.put("FINAL", last);
    env.put("ADOPT", copy.adopt());
    env.put("KEEP_OWNERS", settings.keepOwners());
    // Root tests chown with the program's UID, or with UID 1 if that is unknown.
    env.put("OWNER", user.equals(CopyUser.ROOT) ? copy.program().id().orElse(1) : "");
    env.put("ROOM_KIB", copy.room().toBigInteger().shiftRight(10));
    env.put(USER, user.name());
    env.forEach(
        (name, value) ->
            container
                .withArrayProperty("env")
                .addObject()
                .put("name", name)
                .put("value", value.toString()));
    HelperResources.set(container, template.containerMounting(copy.volume()), variant.fullSize());
    container
        .putArray("volumeMounts")
        .addObject()
        .put("name", "work")
        .put("mountPath", HOME + "/work");
    mount(spec, container, "target", index, copy.target());
    if (!copy.source().isEmpty()) {
      mount(spec, container, "source", index, copy.source());
    }
  }

  /**
   * The source is read-only as a volume too. Else the kubelet would apply the fsGroup and the
   * SELinux label of this pod to it, under the running program.
   */
  private static void mount(
      ObjectNode spec, ObjectNode container, String side, int index, String claim) {
    boolean readOnly = side.equals("source");
    spec.withArrayProperty("volumes")
        .addObject()
        .put("name", side + index)
        .putObject("persistentVolumeClaim")
        .put("claimName", claim)
        .put("readOnly", readOnly);
    container
        .withArrayProperty("volumeMounts")
        .addObject()
        .put("name", side + index)
        .put("mountPath", HOME + "/" + side)
        .put("readOnly", readOnly);
  }

  private void place(ObjectNode spec, JsonNode asked) {
    if (place instanceof Pinned pinned) {
      HelperPlacement.pin(spec, pinned.node());
      return;
    }
    HelperPlacement.askLike(spec, asked);
    if (place instanceof Preferring preferring) {
      HelperPlacement.prefer(spec, preferring.node());
    } else if (place instanceof Apart apart) {
      Set<String> required = template.apartBy(true);
      apart
          .taken()
          .forEach(
              (label, values) ->
                  HelperPlacement.avoid(spec, label, values, required.contains(label)));
      if (asked.at("/affinity/podAntiAffinity").isObject()) {
        Json.assign(
            spec.withObjectProperty("affinity"),
            "podAntiAffinity",
            asked.at("/affinity/podAntiAffinity"));
      }
    }
  }
}
