package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.render.Children;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Models of the StatefulSet controller, the kubelet and a garbage collector that lags. */
final class Controllers {
  boolean collectorWedged;
  private final Store store;

  /** "dependent owner" by UID, for the references that the collector has heard of. */
  private final Set<String> knownToCollector = new HashSet<>();

  /** The names of what the collector destroyed. */
  final List<String> collected = new ArrayList<>();

  Controllers(Store store) {
    this.store = store;
  }

  void kubelet() {
    for (ObjectNode pod : store.all(ApiType.POD)) {
      if (Meta.of(pod).deleting()) {
        store.remove(pod);
      } else if (!pod.has("status")) {
        behave(pod, pod.at("/spec/containers/0/image").asText());
      }
    }
  }

  void behave(JsonNode pod, String image) {
    boolean crashes = image.equals(Spec.CRASHING);
    ObjectNode status = Json.object();
    status
        .putArray("conditions")
        .addObject()
        .put("type", "Ready")
        .put("status", crashes || image.equals(Spec.NEVER_READY) ? "False" : "True")
        .put("lastTransitionTime", store.now.toString());
    if (crashes) {
      status
          .putArray("containerStatuses")
          .addObject()
          .put("name", "app")
          .withObject("/state/waiting")
          .put("reason", "CrashLoopBackOff");
    }
    store.put(Json.copy(pod).<ObjectNode>set("status", status));
  }

  void collectorCatchesUp() {
    store.all().stream()
        .map(Meta::of)
        .forEach(
            meta ->
                meta.owners()
                    .forEach(owner -> knownToCollector.add(meta.uid() + " " + owner.uid())));
  }

  /** Orphaning frees only the dependents that it has heard of; the others are left to dangle. */
  void collect() {
    if (collectorWedged) {
      return;
    }
    for (ObjectNode owner : store.all()) {
      Meta leaving = Meta.of(owner);
      if (leaving.finalizers().contains("orphan")) {
        store.all().stream()
            .filter(
                object ->
                    Meta.of(object).ownedBy(leaving.uid())
                        && knownToCollector.contains(Meta.of(object).uid() + " " + leaving.uid()))
            .forEach(object -> store.put(Store.withoutOwner(object, leaving.uid())));
        store.remove(owner);
      }
    }
    Set<String> living =
        store.all().stream().map(object -> Meta.of(object).uid()).collect(Collectors.toSet());
    for (ObjectNode object : store.all()) {
      Meta meta = Meta.of(object);
      List<Meta.Owner> dangling =
          meta.owners().stream().filter(owner -> !living.contains(owner.uid())).toList();
      if (!dangling.isEmpty() && dangling.size() == meta.owners().size()) {
        // A pod that never ran is no loss: its set may create one in the instant before it is
        // deleted.
        if (!object.path("kind").asText().equals("Pod")
            || (Pod.of(object).ready() && !meta.deleting())) {
          collected.add(meta.name());
        }
        store.remove(object);
      } else {
        dangling.forEach(
            owner ->
                store.put(Store.withoutOwner(store.existing(Cluster.path(object)), owner.uid())));
      }
    }
  }

  void statefulSet() {
    store
        .get(Store.SET, "db")
        .filter(set -> !Meta.of(set).deleting())
        .ifPresent(object -> sync(Child.of(Kind.STATEFUL_SET, object)));
  }

  static String revisionOf(JsonNode set) {
    return "db-" + Json.digest(set.at("/spec/template"));
  }

  private void sync(Child set) {
    Stream.of(ApiType.POD, ApiType.REVISION)
        .flatMap(type -> store.all(type).stream())
        .filter(
            object ->
                Meta.of(object).name().matches("db-[0-9a-f]+")
                    && Meta.of(object).controller().isEmpty()
                    && !Meta.of(object).deleting())
        .forEach(orphan -> store.put(Store.withOwner(orphan, reference(set))));
    String update = revisionOf(set.object());
    if (store.get(ApiType.REVISION, update).isEmpty()) {
      ObjectNode revision =
          Store.withOwner(object("apps/v1", "ControllerRevision", update), reference(set));
      revision.withObject("/data/spec").set("template", set.spec().path("template"));
      store.put(revision);
    }
    String current = set.currentRevision().isEmpty() ? update : set.currentRevision();
    if (keepReplicas(set, current, update)) {
      scaleDownOrRoll(set, update);
    }
    List<Pod> pods = pods(set);
    int ready = (int) pods.stream().filter(Pod::ready).count();
    boolean done =
        ready == set.replicas() && pods.stream().allMatch(pod -> pod.revision().equals(update));
    ObjectNode reported = Json.copy(set.object());
    reported
        .putObject("status")
        .put("observedGeneration", (int) set.meta().generation())
        .put("replicas", pods.size())
        .put("availableReplicas", ready)
        .put("updateRevision", update)
        .put("currentRevision", done ? update : current);
    store.put(reported);
  }

  /** Returns false where OrderedReady has to wait. */
  private boolean keepReplicas(Child set, String current, String update) {
    for (int ordinal = 0; ordinal < set.replicas(); ordinal++) {
      String name = "db-" + ordinal;
      if (store.get(ApiType.POD, name).isEmpty()) {
        String revision = ordinal < set.strategy().partition() ? current : update;
        ObjectNode pod = Store.withOwner(object("v1", "Pod", name), reference(set));
        pod.withObject("/metadata/labels").put("controller-revision-hash", revision);
        ObjectNode spec =
            Json.copy(
                    store
                        .get(ApiType.REVISION, revision)
                        .orElseThrow()
                        .at("/data/spec/template/spec"))
                .put("subdomain", "db");
        spec.putArray("volumes")
            .addObject()
            .put("name", "data")
            .putObject("persistentVolumeClaim")
            .put("claimName", "data-" + name);
        store.put(pod.<ObjectNode>set("spec", spec));
        keepClaim(set, name);
      }
      if (healthy(set, name)) {
        keepClaim(set, name);
      } else if (!set.parallel()) {
        return false;
      }
    }
    return true;
  }

  private void keepClaim(Child set, String pod) {
    ObjectNode claim =
        store
            .get(ApiType.CLAIM, "data-" + pod)
            .orElse(object("v1", "PersistentVolumeClaim", "data-" + pod));
    ObjectNode free = Store.withoutOwner(claim, set.uid());
    store.put(Children.deletesClaims(set.object()) ? Store.withOwner(free, reference(set)) : free);
  }

  private void scaleDownOrRoll(Child set, String update) {
    List<Pod> pods = pods(set);
    for (int i = pods.size() - 1; i >= 0; i--) {
      Pod pod = pods.get(i);
      int ordinal = Integer.parseInt(pod.name().substring("db-".length()));
      boolean outdated =
          set.strategy().rolling()
              && ordinal >= set.strategy().partition()
              && !pod.revision().equals(update);
      if ((ordinal >= set.replicas() || outdated) && !pod.meta().deleting()) {
        store.delete(ApiType.POD.at(Store.NAMESPACE, pod.name()), false);
      }
      if (!healthy(set, pod.name())) {
        return;
      }
    }
  }

  private boolean healthy(Child set, String name) {
    return pods(set).stream()
        .anyMatch(pod -> pod.name().equals(name) && pod.ready() && !pod.meta().deleting());
  }

  private List<Pod> pods(Child set) {
    return store.all(ApiType.POD).stream()
        .filter(pod -> Meta.of(pod).controlledBy(set.uid()))
        .map(Pod::of)
        .toList();
  }

  static ObjectNode object(String apiVersion, String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object
        .putObject("metadata")
        .put("namespace", Store.NAMESPACE)
        .put("name", name)
        .putObject("labels")
        .put("app", "db");
    return object;
  }

  private static JsonNode reference(Child set) {
    return Json.object()
        .put("apiVersion", "apps/v1")
        .put("kind", "StatefulSet")
        .put("name", "db")
        .put("uid", set.uid())
        .put("controller", true);
  }
}
