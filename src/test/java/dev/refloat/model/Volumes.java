package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Volumes, their controller, copy pods, and the data. Each running pod writes all the time. It
 * fails the test when a pod starts on data that {@link DataJudge} does not allow, or a volume is
 * reclaimed that alone has that, or has files that are neither the workload's nor a copy.
 *
 * <p>A volume of the class local is on one node, and one of zonal or zonal-now in one zone. Every
 * node reaches the others.
 */
public final class Volumes {
  public static final String SELECTED = "volume.kubernetes.io/selected-node";
  public static final String FOREIGN = "somebody else's files";
  static final JsonNode CLASSES =
      Yaml.parse(
          """
          items:
            - {metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}
            - {metadata: {name: fixed}}
            - {metadata: {name: other}}
            - {metadata: {name: keeping}, reclaimPolicy: Retain}
            - {metadata: {name: zonal-now}}
            - {metadata: {name: zonal}, volumeBindingMode: WaitForFirstConsumer}
            - {metadata: {name: local}, volumeBindingMode: WaitForFirstConsumer}
          """);

  /** By folder. */
  public final Map<String, String> content = new HashMap<>();

  /** By pod, what it wrote last. */
  public final Map<String, String> latest = new HashMap<>();

  /** The exit codes of first and final copies. */
  public int firstCopyEnds;

  public int finalCopyEnds;

  /** Copy pods keep running, and no volume is made from a snapshot. */
  public boolean slow;

  /** The folder that the provisioner gives a claim. */
  public Function<JsonNode, String> folderFor = claim -> "pv-" + Fields.uid(claim);

  /** Whether the storage turns away all users but 999, who owns the data. */
  public boolean onlyForOwner;

  /** Every copy pod that has run, in order. */
  public final List<ObjectNode> copies = new ArrayList<>();

  /** By folder, the marker that a copy has left in it. */
  private final Map<String, String> markers = new HashMap<>();

  private final Store store;
  private final Set<String> started = new HashSet<>();

  public final DataJudge judge;

  /** By a snapshot's name, its data. */
  Map<String, String> ofSnapshots = Map.of();

  Volumes(Store store) {
    this.store = store;
    this.judge = new DataJudge(store);
    store.cannotReadItsData =
        pod ->
            store.hasVolumes
                && !Fields.claims(pod).isEmpty()
                && DataJudge.cannotRead(pod, dataOf(Fields.claims(pod).get(0)));
  }

  /** Null if the claim or its volume is gone, or has nothing. */
  public String dataOf(String claim) {
    return store
        .get(ApiType.CLAIM, claim)
        .flatMap(found -> store.volume(of(claim)))
        .map(volume -> content.get(folder(volume)))
        .orElse(null);
  }

  static boolean mountable(Store store, JsonNode pod) {
    return !store.hasVolumes
        || Fields.claims(pod).stream()
            .allMatch(
                name ->
                    store
                        .get(ApiType.CLAIM, name)
                        .filter(
                            claim ->
                                !Fields.deleting(claim)
                                    && claim.at("/status/phase").asText().equals("Bound"))
                        .isPresent());
  }

  public static boolean isCopy(JsonNode pod) {
    return pod.at("/metadata/labels").has("refloat.dev/copy-for");
  }

  static boolean waitsForPod(JsonNode claim) {
    return Set.of("local", "zonal").contains(claim.at("/spec/storageClassName").asText())
        && !claim.path("spec").has("volumeName");
  }

  public static String folder(JsonNode volume) {
    return volume.at("/spec/csi/volumeHandle").asText(Fields.name(volume));
  }

  private String folderOf(String claim) {
    return folder(store.volume(of(claim)).orElseThrow());
  }

  public List<ObjectNode> all() {
    return store.volumes();
  }

  public String of(String claim) {
    return store.get(ApiType.CLAIM, claim).orElseThrow().at("/spec/volumeName").asText();
  }

  /** Whether a volume that has a claim, or that nothing will reclaim, has the pod's latest data. */
  public boolean keeps(String pod) {
    return all().stream().anyMatch(volume -> latest.get(pod).equals(content.get(folder(volume))));
  }

  public void requireNoTraceOfAMove() {
    assertThat(store.all().toString())
        .doesNotContain(
            "refloat.dev/migration",
            "refloat.dev/copy-for",
            "refloat.dev/reclaim-policy",
            "Retain\",\"capacity",
            "Released",
            "Available");
  }

  public void sync() {
    if (!store.hasVolumes) {
      return;
    }
    judge.seeRequests();
    store.pods().stream()
        .filter(
            pod ->
                pod.has("status") && !pod.at("/status").has("phase") && new Nodes(store).runs(pod))
        .forEach(this::write);
    all().forEach(this::tend);
    store.all(ApiType.CLAIM).stream().filter(claim -> claim.has("spec")).forEach(this::bind);
    store.all(ApiType.POD).stream()
        .filter(
            pod ->
                isCopy(pod)
                    && !pod.has("status")
                    && !Fields.deleting(pod)
                    && new Nodes(store).runs(pod)
                    && !slow
                    && mountable(store, pod))
        .forEach(this::copy);
  }

  private void write(ObjectNode pod) {
    String name = Fields.name(pod);
    String volume = folderOf(Fields.claims(pod).get(0));
    assertThat(markers).as("the marker of a copy, under pod %s", name).doesNotContainKey(volume);
    if (started.add(Fields.uid(pod)) && latest.containsKey(name)) {
      judge.starts(pod, content.get(volume), latest.get(name));
    }
    latest.put(
        name,
        judge.writes(
            pod,
            store.get(ApiType.CLAIM, Fields.claims(pod).get(0)).orElseThrow(),
            content.get(volume)));
    content.put(volume, latest.get(name));
  }

  private void copy(ObjectNode pod) {
    copies.add(pod);
    ObjectNode ran = pod.deepCopy();
    int index = 0;
    for (JsonNode container : pod.at("/spec/containers")) {
      int code =
          copy(
              container,
              mounted(pod, "source" + index),
              mounted(pod, "target" + index++).orElseThrow());
      ran.withArray("/status/containerStatuses")
          .addObject()
          .put("name", container.path("name").asText())
          .withObject("/state/terminated")
          .put("exitCode", code)
          .put("message", code == 0 ? "" : "999:999\n")
          .put("startedAt", store.now.toString());
    }
    ran.withObjectProperty("spec").putIfAbsent("nodeName", TextNode.valueOf("node"));
    store.put(ran);
  }

  private Optional<String> mounted(JsonNode pod, String volume) {
    return pod.at("/spec/volumes")
        .valueStream()
        .filter(each -> each.path("name").asText().equals(volume))
        .findFirst()
        .map(each -> each.path("persistentVolumeClaim"))
        .map(
            claim -> {
              assertThat(claim.path("readOnly").asBoolean())
                  .as("%s is read-only", volume)
                  .isEqualTo(volume.startsWith("source"));
              return folderOf(claim.path("claimName").asText());
            });
  }

  /** As the script does, which has tests of its own. Returns the exit code. */
  private int copy(JsonNode container, Optional<String> source, String target) {
    Map<String, String> env = new HashMap<>();
    container
        .path("env")
        .forEach(
            variable -> env.put(variable.path("name").asText(), variable.path("value").asText()));
    boolean last = env.get("FINAL").equals("true");
    String data = source.map(content::get).orElse(null);
    if (source.equals(Optional.of(target))) {
      return 96;
    }
    boolean ours = env.get("MARKER").equals(markers.get(target)) || env.get("ADOPT").equals("true");
    if (!ours && content.get(target) != null && !(last && content.get(target).equals(data))) {
      return 95;
    }
    if (onlyForOwner && container.at("/securityContext/runAsUser").asInt() != 999) {
      return 94;
    }
    assertThat(content.get(target)).as("what a copy overwrites").isNotEqualTo(FOREIGN);
    int code = last ? finalCopyEnds : firstCopyEnds;
    content.put(target, code == 0 && source.isPresent() ? data : "partial");
    markers.put(target, env.get("MARKER"));
    markers.keySet().removeIf(folder -> folder.equals(target) && last && code == 0);
    return code;
  }

  private void tend(ObjectNode volume) {
    String uid = volume.at("/spec/claimRef/uid").asText();
    boolean bound =
        store
            .get(ApiType.CLAIM, volume.at("/spec/claimRef/name").asText())
            .filter(claim -> Fields.uid(claim).equals(uid))
            .isPresent();
    if (!volume.at("/spec/claimRef/namespace").asText(Store.NAMESPACE).equals(Store.NAMESPACE)) {
      return;
    }
    if (!bound && Fields.deleting(volume)) {
      store.remove(volume);
    } else if (!bound
        && !uid.isEmpty()
        && volume.at("/spec/persistentVolumeReclaimPolicy").asText().equals("Delete")) {
      store.remove(volume);
      markers.remove(folder(volume));
      assertThat(content.remove(folder(volume)))
          .as("what went with %s", Fields.name(volume))
          .isNotEqualTo(FOREIGN);
      latest
          .keySet()
          .forEach(
              pod ->
                  assertThat(keeps(pod))
                      .as("the data of %s, after %s was reclaimed", pod, Fields.name(volume))
                      .isTrue());
      assertThat(content.values())
          .as("the replaced data, after %s was reclaimed", Fields.name(volume))
          .containsAll(judge.replaced);
    } else {
      store.put(
          Yaml.merge(
              volume,
              Json.object()
                  .set(
                      "status",
                      Json.object()
                          .put(
                              "phase",
                              uid.isEmpty() ? "Available" : bound ? "Bound" : "Released"))));
    }
  }

  /** Like Kubernetes, it passes over a reserved volume that is too small. */
  private void bind(ObjectNode claim) {
    String named = claim.at("/spec/volumeName").asText();
    if (claim.has("status")
        && gibibytes(claim.at("/spec/resources/requests"))
            > gibibytes(claim.at("/status/capacity"))) {
      ObjectNode grown = Json.object().set("capacity", claim.at("/spec/resources/requests"));
      store
          .volume(named)
          .ifPresent(volume -> store.put(Yaml.merge(volume, Json.object().set("spec", grown))));
      store.put(Yaml.merge(claim, Json.object().set("status", grown)));
      return;
    }
    if (claim.has("status")) {
      boolean lost =
          all().stream()
              .noneMatch(
                  volume -> volume.at("/spec/claimRef/uid").asText().equals(Fields.uid(claim)));
      store.put(
          Yaml.merge(
              claim,
              Json.object().set("status", Json.object().put("phase", lost ? "Lost" : "Bound"))));
      return;
    }
    Optional<ObjectNode> reserved =
        all().stream()
            .filter(
                volume ->
                    volume.at("/spec/claimRef/name").asText().equals(Fields.name(claim))
                        && !volume.at("/spec/claimRef").has("uid"))
            .filter(
                volume ->
                    (named.isEmpty()
                            || (named.equals(Fields.name(volume))
                                && claim
                                    .at("/spec/storageClassName")
                                    .asText()
                                    .equals(volume.at("/spec/storageClassName").asText())))
                        && gibibytes(volume.at("/spec/capacity"))
                            >= gibibytes(claim.at("/spec/resources/requests")))
            .findFirst();
    if (Fields.deleting(claim)
        || (reserved.isEmpty()
            && (!named.isEmpty()
                || claim.at("/spec/storageClassName").asText().equals("absent")
                || (waitsForPod(claim) && !claim.at("/metadata/annotations").has(SELECTED))))) {
      return;
    }
    String snapshot = claim.at("/spec/dataSource/name").asText();
    boolean restores =
        reserved.isEmpty() && claim.at("/spec/dataSource/kind").asText().equals("VolumeSnapshot");
    if (restores
        && (slow
            || store
                .get(ApiType.VOLUME_SNAPSHOT, snapshot)
                .filter(Snapshotter::isReady)
                .isEmpty())) {
      return;
    }
    ObjectNode volume = reserved.map(ObjectNode::deepCopy).orElseGet(() -> provision(claim));
    if (restores && !ofSnapshots.getOrDefault(snapshot, "").isEmpty()) {
      content.put(folder(volume), ofSnapshots.get(snapshot));
    }
    volume
        .withObject("/spec/claimRef")
        .put("namespace", Store.NAMESPACE)
        .put("name", Fields.name(claim))
        .put("uid", Fields.uid(claim));
    store.put(volume);
    ObjectNode bound = claim.deepCopy();
    bound.withObjectProperty("spec").put("volumeName", Fields.name(volume));
    bound.putObject("status").put("phase", "Bound").set("capacity", volume.at("/spec/capacity"));
    store.put(bound);
  }

  private ObjectNode provision(JsonNode claim) {
    ObjectNode volume = Json.object().put("apiVersion", "v1").put("kind", "PersistentVolume");
    volume
        .putObject("metadata")
        .put("name", "pv-" + Fields.uid(claim))
        .putObject("annotations")
        .put("pv.kubernetes.io/provisioned-by", "model");
    String storageClass = claim.at("/spec/storageClassName").asText();
    ObjectNode spec =
        Json.copy(claim.path("spec"))
            .retain("accessModes", "storageClassName")
            .put(
                "persistentVolumeReclaimPolicy",
                storageClass.equals("keeping") ? "Retain" : "Delete");
    spec.putObject("csi")
        .put("driver", storageClass.equals("local") ? "local" : "model")
        .put("volumeHandle", folderFor.apply(claim));
    if (storageClass.equals("local") || storageClass.startsWith("zonal")) {
      // With no word of a node, the provisioner chooses the last.
      String node = claim.at("/metadata/annotations").path(SELECTED).asText("b1");
      spec.setAll(
          Yaml.parse(
              "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}"
                  .formatted(
                      storageClass.equals("local") ? Nodes.HOST : Nodes.ZONE,
                      storageClass.equals("local") ? node : node.substring(0, 1))));
    }
    return volume.set(
        "spec", spec.<ObjectNode>set("capacity", claim.at("/spec/resources/requests")));
  }

  private static int gibibytes(JsonNode amounts) {
    return Integer.parseInt(amounts.path("storage").asText().replace("Gi", ""));
  }
}
