package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Volumes for Kubernetes' own binder, and a word on each for its data. A pod writes a new word when
 * it starts and when it stops, and a copy pod copies it. It shares no code with the operator's
 * migration, and so can be its judge.
 */
public final class StandInDisks implements AutoCloseable {
  private final Map<String, String> wordOnVolume = new HashMap<>();
  private final Map<String, String> lastWordOfClaim = new HashMap<>();
  private final Map<String, Map<String, String>> mountsOfPod = new HashMap<>();
  private final Map<String, String> sourceOfClaim = new HashMap<>();
  private final Map<String, String> wordOfSnapshot = new HashMap<>();
  private final Set<String> restored = new HashSet<>();
  private final Set<String> mayBeRestored = new HashSet<>();
  private final Set<String> mayBeEmptied = new HashSet<>();
  private final Set<String> copies = new HashSet<>();
  private final Set<String> stopped = new HashSet<>();
  private final List<String> losses = new ArrayList<>();
  private final Api api;
  private final AutoCloseable volumes;
  private int startsOnCopies;
  private int startsOnOtherData;

  StandInDisks(Cluster cluster) {
    this.api = cluster.api();
    this.volumes = new StandIn<>(cluster.informer(PersistentVolume.class), this::reclaim);
  }

  /** Each start of a pod on other data than it left, and each end of the only volume with that. */
  public synchronized List<String> losses() {
    return List.copyOf(losses);
  }

  public synchronized int startsOnCopies() {
    return startsOnCopies;
  }

  /** On a snapshot or on an empty volume, as a user asked. */
  public synchronized int startsOnOtherData() {
    return startsOnOtherData;
  }

  /** From now on the namespace's pods may start on a snapshot of their own data. */
  public synchronized void allowRestores(String namespace) {
    mayBeRestored.add(namespace);
  }

  /** Sets whether a pod may start on that claim with no data, once. Returns what held before. */
  public synchronized boolean allowReseed(String namespace, String claim, boolean allowed) {
    String key = namespace + "/" + claim;
    return allowed ? !mayBeEmptied.add(key) : mayBeEmptied.remove(key);
  }

  /** Once the binder has found no volume for it. */
  void provision(JsonNode claim) {
    Meta meta = Meta.of(claim);
    if (meta.annotation("volume.kubernetes.io/storage-provisioner").isEmpty()
        || api.find(ApiType.VOLUME, "", "pvc-" + meta.uid()).isPresent()) {
      return;
    }
    ObjectNode volume =
        Yaml.parse(
            """
            {apiVersion: v1, kind: PersistentVolume, metadata: {name: pvc-%1$s}, spec: {persistentVolumeReclaimPolicy: Delete,
              csi: {driver: stand-in, volumeHandle: '%1$s'}, claimRef: {namespace: %2$s, name: %3$s, uid: '%1$s'}}}
            """
                .formatted(meta.uid(), meta.namespace(), meta.name()));
    volume.withObject("/metadata/annotations").put("pv.kubernetes.io/provisioned-by", "stand-in");
    volume
        .withObjectProperty("spec")
        .setAll(
            Json.copy(claim.path("spec"))
                .retain("accessModes", "storageClassName", "volumeAttributesClassName"));
    volume.withObjectProperty("spec").set("capacity", claim.at("/spec/resources/requests"));
    if (claim.at("/spec/dataSource/kind").asText().equals("VolumeSnapshot")) {
      fill(
          "pvc-" + meta.uid(), meta.namespace() + "/" + claim.at("/spec/dataSource/name").asText());
    }
    api.send(Request.create(ApiType.VOLUME.in(""), volume));
  }

  private synchronized void fill(String volume, String snapshot) {
    wordOnVolume.put(volume, wordOfSnapshot.get(snapshot));
    restored.add(volume);
  }

  synchronized void cut(Meta snapshot, JsonNode claim) {
    String volume = claim.at("/spec/volumeName").asText();
    wordOfSnapshot.put(snapshot.namespace() + "/" + snapshot.name(), wordOnVolume.get(volume));
  }

  void grow(JsonNode claim) {
    ObjectNode patch = Json.object();
    patch.putObject("spec").set("capacity", claim.at("/spec/resources/requests"));
    api.send(
        Request.mergePatch(ApiType.VOLUME.at("", claim.at("/spec/volumeName").asText()), patch));
  }

  private Optional<Duration> reclaim(JsonNode volume) {
    Meta meta = Meta.of(volume);
    if (volume.at("/status/phase").asText().equals("Released")
        && !meta.deleting()
        && volume.at("/spec/persistentVolumeReclaimPolicy").asText().equals("Delete")) {
      wipe(meta.name());
      api.send(Request.delete(ApiType.VOLUME, meta, "Background", false));
    }
    return Optional.empty();
  }

  private synchronized void wipe(String volume) {
    String word = wordOnVolume.remove(volume);
    if (lastWordOfClaim.containsValue(word) && !wordOnVolume.containsValue(word)) {
      losses.add("volume %s was reclaimed, and alone had the data %s".formatted(volume, word));
    }
  }

  /** Starts it on its volumes; false while a claim is missing, unbound or going. */
  boolean start(JsonNode pod) {
    Meta meta = Meta.of(pod);
    if (hasStarted(meta.uid())) {
      return true;
    }
    Map<String, String> mounts = new LinkedHashMap<>();
    for (String name : pod.at("/spec/volumes").findValuesAsText("claimName")) {
      Optional<JsonNode> claim =
          api.find(ApiType.CLAIM, meta.namespace(), name)
              .filter(
                  found ->
                      found.at("/status/phase").asText().equals("Bound")
                          && !Meta.of(found).deleting());
      if (claim.isEmpty()) {
        return false;
      }
      mounts.put(meta.namespace() + "/" + name, claim.get().at("/spec/volumeName").asText());
    }
    run(meta, mounts);
    return true;
  }

  private synchronized boolean hasStarted(String pod) {
    return mountsOfPod.containsKey(pod);
  }

  private synchronized void run(Meta pod, Map<String, String> mounts) {
    if (pod.labels().containsKey("refloat.dev/copy-for")) {
      mountsOfPod.put(pod.uid(), Map.of());
      List<String> targetThenSource = List.copyOf(mounts.values());
      if (targetThenSource.size() == 1) {
        // It only checks that the volume for a reseed is empty.
        return;
      }
      wordOnVolume.put(targetThenSource.get(0), wordOnVolume.get(targetThenSource.get(1)));
      copies.add(targetThenSource.get(0));
      // A claim that is filled under a new name must have what its source was left with.
      List<String> claims = List.copyOf(mounts.keySet());
      if (!claims.get(0).contains("-next-")) {
        sourceOfClaim.put(claims.get(0), claims.get(1));
      }
      return;
    }
    mountsOfPod.put(pod.uid(), mounts);
    mounts.forEach(
        (claim, volume) -> {
          String word = wordOnVolume.get(volume);
          String left =
              lastWordOfClaim.getOrDefault(claim, lastWordOfClaim.get(sourceOfClaim.get(claim)));
          boolean differs = left != null && !left.equals(word);
          boolean wasRestored = restored.remove(volume);
          if (differs
              && (word == null
                  ? mayBeEmptied.remove(claim)
                  : wasRestored
                      && mayBeRestored.contains(pod.namespace())
                      && word.startsWith(claim + " "))) {
            startsOnOtherData++;
          } else if (differs) {
            losses.add("pod %s starts on %s, and had left %s".formatted(pod.name(), word, left));
          }
          startsOnCopies += copies.remove(volume) ? 1 : 0;
        });
    write(pod.uid(), "start");
  }

  synchronized void stop(String pod) {
    if (hasStarted(pod) && stopped.add(pod)) {
      write(pod, "stop");
    }
  }

  private void write(String pod, String when) {
    mountsOfPod
        .get(pod)
        .forEach(
            (claim, volume) -> {
              String word = "%s at the %s of %s".formatted(claim, when, pod);
              wordOnVolume.put(volume, word);
              lastWordOfClaim.put(claim, word);
            });
  }

  @Override
  public void close() throws Exception {
    volumes.close();
  }
}
