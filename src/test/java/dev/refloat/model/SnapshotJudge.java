package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges snapshots by what the pods truly did, with none of the planner's code.
 *
 * <ul>
 *   <li>A snapshot that Refloat vouches for has the last write of its pod, and no later one.
 *   <li>A pod that Refloat took or held reaches a release only with a snapshot of each PVC, unless
 *       the StatefulSet says that its snapshot has failed.
 *   <li>No Ready pod goes for a release while a snapshot for that release is not ready.
 *   <li>No snapshot from the last good template is deleted while it has that template's latest
 *       data.
 * </ul>
 */
public final class SnapshotJudge {
  /** How many pods have reached a release with their snapshots. */
  public int snapshotted;

  private final World world;
  private final Set<String> takenOrHeld = new HashSet<>();
  private final Set<String> toBeReseeded = new HashSet<>();
  private final Set<String> cutAtRest = new HashSet<>();
  private final Set<String> failedPods = new HashSet<>();
  private final Map<String, JsonNode> lastByName = new HashMap<>();

  /** The revisions that all pods have been Ready on, in order. */
  private final List<String> good = new ArrayList<>();

  /** It adds itself to the judges that the world has. */
  public SnapshotJudge(World world) {
    this.world = world;
    world.snapshots.atCut = this::cut;
    world.endings.alsoJudge = world.endings.alsoJudge.andThen(this::taken);
    world.endings.alsoJudgeCreation = world.endings.alsoJudgeCreation.andThen(this::created);
    Runnable others = world.afterWrite;
    world.afterWrite =
        () -> {
          others.run();
          look();
        };
    look();
  }

  public boolean sawFailure() {
    return !failedPods.isEmpty();
  }

  /** For a pod that the user has let go by hand. */
  public void excuse(String pod) {
    lastByName.remove(pod);
  }

  public void look() {
    for (JsonNode pod : world.store.pods()) {
      lastByName.put(Fields.name(pod), pod);
      if (Fields.deleting(pod) && Fields.hasFinalizer(pod, "snapshot")) {
        takenOrHeld.add(Fields.uid(pod));
      }
    }
    world.store.get(Store.SET, "db").ifPresent(this::lookAtSet);
    for (JsonNode snapshot : world.snapshots.all()) {
      if (!Fields.annotated(snapshot, "pending")) {
        assertThat(cutAtRest)
            .as("the snapshots that were cut with their pod at rest")
            .contains(Fields.name(snapshot));
      }
      if (Fields.deleting(snapshot)
          && !Fields.annotated(snapshot, "pending")
          && !Fields.annotated(snapshot, "outdated")) {
        assertThat(note(snapshot, "from-template"))
            .as("the template of %s, which is deleted", Fields.name(snapshot))
            .isNotEqualTo(world.workload().status().tracking().wayBack().orElseThrow().asked());
      }
    }
  }

  private void lookAtSet(JsonNode set) {
    lastByName.forEach(
        (name, pod) -> {
          if (note(set, "reseed").contains('"' + name + '"')) {
            toBeReseeded.add(Fields.uid(pod));
          }
        });
    String failure = note(set, "snapshot-failed");
    if (!failure.isEmpty()) {
      failedPods.add(Json.parse(failure).path("podUid").asText());
    }
    String revision = Fields.revisionOf(set);
    List<ObjectNode> wanted =
        world.store.pods().stream().filter(pod -> !Fields.surplus(pod, set)).toList();
    if (!wanted.isEmpty()
        && wanted.size() == Fields.replicas(set)
        && !good.contains(revision)
        && wanted.stream()
            .allMatch(pod -> Fields.healthy(pod) && Fields.revision(pod).equals(revision))) {
      good.add(revision);
    }
    // A pod that a scale-down has overtaken, or that is rolled back, needs no snapshot any more.
    lastByName.values().stream()
        .filter(
            pod ->
                Fields.surplus(pod, set)
                    || good.contains(revision)
                    || Fields.revision(pod).equals(revision))
        .forEach(pod -> takenOrHeld.remove(Fields.uid(pod)));
  }

  private void cut(JsonNode snapshot, String data) {
    Optional<ObjectNode> pod = world.store.get(ApiType.POD, note(snapshot, "pod"));
    if (pod.filter(found -> Fields.uid(found).equals(note(snapshot, "pod-uid"))).isEmpty()) {
      return;
    }
    assertThat(Fields.deleting(pod.get()) && pod.get().at("/status").has("phase"))
        .as("the pod of %s has ended", Fields.name(snapshot))
        .isTrue();
    // One that never started may be the first on a reseeded PVC.
    if (Fields.started(pod.get())
        && Fields.claims(pod.get()).get(0).equals(Snapshotter.claimOf(snapshot))) {
      assertThat(data)
          .as("the data in %s", Fields.name(snapshot))
          .isEqualTo(world.volumes.latest.getOrDefault(Fields.name(pod.get()), ""));
    }
    cutAtRest.add(Fields.name(snapshot));
  }

  private void taken(JsonNode pod) {
    Optional<String> release =
        world
            .store
            .get(Store.SET, "db")
            .map(Fields::revisionOf)
            .filter(revision -> !good.contains(revision) && !revision.equals(Fields.revision(pod)));
    if (release.isEmpty() || !Fields.started(pod)) {
      return;
    }
    takenOrHeld.add(Fields.uid(pod));
    // Neither a reseed nor a promoted release waits for another pod's snapshot.
    if (Fields.healthy(pod)
        && !Fields.annotated(world.set(), "promoted")
        && !Fields.isToBeReseeded(pod, world.set())) {
      assertThat(world.snapshots.all())
          .as("the snapshots, when %s is taken", Fields.name(pod))
          .filteredOn(
              snapshot ->
                  note(snapshot, "for-revision").equals(release.get())
                      && !Fields.deleting(snapshot))
          .allMatch(Snapshotter::isReady);
    }
  }

  private void created(JsonNode pod) {
    JsonNode before = lastByName.put(Fields.name(pod), pod);
    if (before == null
        || !takenOrHeld.contains(Fields.uid(before))
        || good.contains(Fields.revision(pod))
        || Fields.revision(before).equals(Fields.revision(pod))) {
      return;
    }
    if (!world.store.get(Store.RESOURCE, "db").orElseThrow().at("/spec/storage").has("snapshots")) {
      return;
    }
    // A pod that was reseeded starts on empty PVCs, and its old volumes are kept as they are.
    if (toBeReseeded.contains(Fields.uid(before))
        && world.volumes.dataOf(Fields.claims(before).get(0)) == null) {
      return;
    }
    // No partition brings such a pod back as it was, without bringing another back older.
    boolean othersMissing =
        !Fields.parallel(world.set()) && world.store.pods().size() < Fields.replicas(world.set());
    if (failedPods.contains(Fields.uid(before))
        && (othersMissing
            || !Fields.revision(before)
                .equals(world.set().at("/status/currentRevision").asText()))) {
      return;
    }
    assertThat(
            world.snapshots.all().stream()
                .filter(
                    snapshot ->
                        note(snapshot, "pod-uid").equals(Fields.uid(before))
                            && !Fields.annotated(snapshot, "pending"))
                .map(Snapshotter::claimOf))
        .as("the PVCs with a snapshot, when %s comes on %s", Fields.name(pod), Fields.image(pod))
        .containsExactlyInAnyOrderElementsOf(Fields.claims(before));
    snapshotted++;
  }

  private static String note(JsonNode object, String key) {
    return object.at("/metadata/annotations").path("refloat.dev/" + key).asText();
  }
}
