package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Kubernetes' Deployment and ReplicaSet controllers, under RollingUpdate. They know no claim,
 * budget or check.
 */
final class DeploymentController {
  static final ApiType DEPLOYMENT = ApiType.child(Kind.DEPLOYMENT);
  private static final String REVISION = "deployment.kubernetes.io/revision";

  private final Store store;
  private int podsMade;

  DeploymentController(Store store) {
    this.store = store;
  }

  void sync() {
    store
        .get(DEPLOYMENT, "db")
        .ifPresent(
            deployment ->
                store.all(ApiType.REPLICA_SET).stream()
                    .filter(set -> Fields.controller(set).isEmpty())
                    .forEach(orphan -> store.put(Store.withOwner(orphan, reference(deployment)))));
    store.get(DEPLOYMENT, "db").ifPresent(this::roll);
    store.all(ApiType.REPLICA_SET).forEach(this::keepPods);
    store.get(DEPLOYMENT, "db").ifPresent(this::report);
  }

  private void roll(ObjectNode deployment) {
    int wanted = Fields.replicas(deployment);
    if (deployment.at("/spec/paused").asBoolean()) {
      List<ObjectNode> active =
          setsOf(deployment).stream().filter(set -> Fields.replicas(set) > 0).toList();
      if (active.size() == 1) {
        scale(active.get(0), wanted);
      } else if (active.isEmpty()) {
        // With no pods it scales the ReplicaSet of its template, or else the latest.
        setsOf(deployment).stream()
            .max(
                Comparator.comparing(
                        (ObjectNode set) -> Fields.name(set).equals("db-" + hashOf(deployment)))
                    .thenComparing(DeploymentController::revision))
            .ifPresent(set -> scale(set, wanted));
      } else if (wanted == 0) {
        active.forEach(set -> scale(set, 0));
      }
      return;
    }
    ObjectNode newest = makeNewest(deployment);
    JsonNode limits = deployment.at("/spec/strategy/rollingUpdate");
    int all = setsOf(deployment).stream().mapToInt(Fields::replicas).sum();
    int room = Math.max(0, wanted + limits.path("maxSurge").asInt() - all);
    scale(newest, Math.min(wanted, Fields.replicas(newest) + room));
    long spare =
        setsOf(deployment).stream()
                .mapToLong(set -> Math.min(Fields.replicas(set), healthy(set)))
                .sum()
            - (wanted - limits.path("maxUnavailable").asInt());
    for (ObjectNode old : setsOf(deployment)) {
      if (!Fields.name(old).equals(Fields.name(newest))) {
        long well = Math.min(Fields.replicas(old), healthy(old));
        long taken = Math.max(0, Math.min(spare, well));
        spare -= taken;
        scale(old, (int) (well - taken));
      }
    }
  }

  private ObjectNode makeNewest(ObjectNode deployment) {
    String hash = hashOf(deployment);
    ObjectNode set =
        store
            .get(ApiType.REPLICA_SET, "db-" + hash)
            .map(ObjectNode::deepCopy)
            .orElseGet(
                () -> {
                  ObjectNode made =
                      Store.withOwner(
                          Store.object("apps/v1", "ReplicaSet", "db-" + hash),
                          reference(deployment));
                  ObjectNode template = Json.copy(deployment.at("/spec/template"));
                  template.withObject("/metadata/labels").put("pod-template-hash", hash);
                  made.putObject("spec").put("replicas", 0).set("template", template);
                  made.withObjectProperty("metadata")
                      .set("labels", template.at("/metadata/labels").deepCopy());
                  made.withObject("/spec/selector")
                      .set(
                          "matchLabels",
                          Json.copy(deployment.at("/spec/selector/matchLabels"))
                              .put("pod-template-hash", hash));
                  return made;
                });
    int latest =
        setsOf(deployment).stream().mapToInt(DeploymentController::revision).max().orElse(0);
    int number = latest > 0 && revision(set) == latest ? latest : latest + 1;
    set.withObjectProperty("metadata")
        .set(
            "annotations",
            Json.copy(deployment.at("/metadata/annotations")).put(REVISION, "" + number));
    return store.put(set);
  }

  private void keepPods(ObjectNode set) {
    List<ObjectNode> pods = new ArrayList<>(podsOf(set));
    pods.sort(Comparator.comparing(Fields::healthy));
    int wanted = Fields.deleting(set) ? 0 : Fields.replicas(set);
    pods.stream()
        .limit(Math.max(0, pods.size() - wanted))
        .forEach(pod -> store.delete(Cluster.path(pod), false));
    for (int count = pods.size(); count < wanted; count++) {
      ObjectNode pod =
          Store.withOwner(Store.object("v1", "Pod", "db-" + podsMade++), reference(set));
      pod.withObjectProperty("metadata").set("labels", set.at("/spec/template/metadata/labels"));
      store.put(
          pod.<ObjectNode>set(
              "spec", Json.copy(set.at("/spec/template/spec")).put("nodeName", "node")));
    }
    if (Fields.deleting(set)) {
      store.remove(set);
      return;
    }
    ObjectNode status =
        Json.object()
            .put("observedGeneration", set.at("/metadata/generation").asInt())
            .put("replicas", podsOf(set).size())
            .put("readyReplicas", (int) healthy(set))
            .put("availableReplicas", (int) healthy(set));
    store.put(set.deepCopy().<ObjectNode>set("status", status));
  }

  private void report(ObjectNode deployment) {
    List<ObjectNode> sets = setsOf(deployment);
    int available = (int) sets.stream().mapToLong(this::healthy).sum();
    ObjectNode status =
        Json.object()
            .put("observedGeneration", deployment.at("/metadata/generation").asInt())
            .put("replicas", sets.stream().mapToInt(set -> podsOf(set).size()).sum())
            .put(
                "updatedReplicas",
                store
                    .get(ApiType.REPLICA_SET, "db-" + hashOf(deployment))
                    .map(set -> podsOf(set).size())
                    .orElse(0))
            .put("readyReplicas", available)
            .put("availableReplicas", available);
    store.put(deployment.deepCopy().<ObjectNode>set("status", status));
  }

  /** The pods of the Deployment's own ReplicaSets that are not going. */
  List<ObjectNode> pods() {
    return store.get(DEPLOYMENT, "db").stream()
        .flatMap(deployment -> setsOf(deployment).stream())
        .flatMap(set -> podsOf(set).stream())
        .toList();
  }

  private void scale(ObjectNode set, int replicas) {
    store.put(Yaml.merge(set, Yaml.parse("spec: {replicas: %d}".formatted(replicas))));
  }

  private List<ObjectNode> setsOf(JsonNode deployment) {
    return store.all(ApiType.REPLICA_SET).stream()
        .filter(set -> Fields.controller(set).equals(Fields.uid(deployment)))
        .toList();
  }

  private List<ObjectNode> podsOf(JsonNode set) {
    return store.pods().stream()
        .filter(pod -> Fields.controller(pod).equals(Fields.uid(set)) && !Fields.deleting(pod))
        .toList();
  }

  private long healthy(JsonNode set) {
    return podsOf(set).stream().filter(Fields::healthy).count();
  }

  private static String hashOf(JsonNode deployment) {
    return Json.digest(deployment.at("/spec/template")).substring(0, 8);
  }

  private static int revision(JsonNode set) {
    return set.at("/metadata/annotations").path(REVISION).asInt();
  }

  private static JsonNode reference(JsonNode owner) {
    return Json.object()
        .put("apiVersion", "apps/v1")
        .put("kind", owner.path("kind").asText())
        .put("name", Fields.name(owner))
        .put("uid", Fields.uid(owner))
        .put("controller", true);
  }
}
