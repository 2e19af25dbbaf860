package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The snapshot controller and its driver. A cut records the word of data that the volume has then.
 * As in Kubernetes, a snapshot that is not ready keeps its claim from being deleted.
 */
public final class Snapshotter {
  private static final String PROTECTION =
      "snapshot.storage.kubernetes.io/pvc-as-source-protection";

  /** The class failing never cuts. The driver local has no class. */
  static final JsonNode CLASSES =
      Yaml.parse(
          """
          items:
          - metadata: {name: standard, annotations: {snapshot.storage.kubernetes.io/is-default-class: "true"}}
            driver: model
          - {metadata: {name: failing}, driver: model}
          - {metadata: {name: foreign}, driver: another}
          """);

  /** By the snapshot's name, what its volume had at the cut. */
  public final Map<String, String> content = new HashMap<>();

  /** From a snapshot's creation. */
  public Duration timeToCut = Duration.ZERO;

  /** From its cut. */
  public Duration timeToBeReady = Duration.ZERO;

  /** The claims that the driver cannot cut, whatever the class. */
  public Predicate<String> fails = claim -> false;

  /** For a judge; it is given each snapshot and its data at the cut. */
  public BiConsumer<JsonNode, String> atCut = (snapshot, data) -> {};

  private final Store store;
  private final Volumes volumes;

  Snapshotter(Store store, Volumes volumes) {
    this.store = store;
    this.volumes = volumes;
    volumes.ofSnapshots = content;
  }

  public List<ObjectNode> all() {
    return store.all(ApiType.VOLUME_SNAPSHOT);
  }

  public static String claimOf(JsonNode snapshot) {
    return snapshot.at("/spec/source/persistentVolumeClaimName").asText();
  }

  public static boolean isReady(JsonNode snapshot) {
    return snapshot.at("/status/readyToUse").asBoolean();
  }

  void sync() {
    all().forEach(this::tend);
    store.all(ApiType.CLAIM).forEach(this::protect);
  }

  private void tend(ObjectNode snapshot) {
    if (Fields.deleting(snapshot)) {
      if (snapshot.at("/metadata/finalizers").isEmpty() && !isBeingRestored(snapshot)) {
        store.remove(snapshot);
        content.remove(Fields.name(snapshot));
      }
      return;
    }
    Optional<Instant> cut = Meta.time(snapshot.at("/status/creationTime"));
    if (cut.isEmpty()) {
      cut(snapshot);
    } else if (!store.now.isBefore(cut.get().plus(timeToBeReady))) {
      store.put(Yaml.merge(snapshot, Yaml.parse("status: {readyToUse: true}")));
    }
  }

  private void cut(ObjectNode snapshot) {
    Optional<ObjectNode> volume =
        store
            .get(ApiType.CLAIM, claimOf(snapshot))
            .filter(
                claim ->
                    !Fields.deleting(claim) || Meta.of(claim).finalizers().contains(PROTECTION))
            .flatMap(claim -> store.volume(claim.at("/spec/volumeName").asText()));
    ObjectNode status = Json.object().put("readyToUse", false);
    if (volume.isEmpty()
        || fails.test(claimOf(snapshot))
        || snapshot.at("/spec/volumeSnapshotClassName").asText().equals("failing")) {
      status.putObject("error").put("message", "the driver cannot cut it");
    } else if (!store.now.isBefore(Meta.of(snapshot).created().plus(timeToCut))) {
      String data = volumes.content.getOrDefault(Volumes.folder(volume.get()), "");
      content.put(Fields.name(snapshot), data);
      atCut.accept(snapshot, data);
      status
          .put("creationTime", store.now.toString())
          .set("restoreSize", volume.get().at("/spec/capacity/storage"));
    }
    store.put(Json.copy(snapshot).set("status", status));
  }

  private boolean isBeingRestored(JsonNode snapshot) {
    return store.all(ApiType.CLAIM).stream()
        .anyMatch(
            claim ->
                !claim.has("status")
                    && claim.at("/spec/dataSource/name").asText().equals(Fields.name(snapshot)));
  }

  private void protect(ObjectNode claim) {
    boolean inUse =
        all().stream()
            .anyMatch(
                snapshot -> claimOf(snapshot).equals(Fields.name(claim)) && !isReady(snapshot));
    List<String> finalizers = Meta.of(claim).finalizers();
    if (inUse == finalizers.contains(PROTECTION) || (inUse && Fields.deleting(claim))) {
      return;
    }
    Stream<String> others = finalizers.stream().filter(name -> !name.equals(PROTECTION));
    ObjectNode changed = claim.deepCopy();
    changed
        .withObjectProperty("metadata")
        .set(
            "finalizers",
            Json.array(
                Stream.concat(others, inUse ? Stream.of(PROTECTION) : Stream.empty())
                    .map(TextNode::valueOf)
                    .toList()));
    store.put(changed);
  }
}
