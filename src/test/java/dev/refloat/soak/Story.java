package dev.refloat.soak;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.StandInNode;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What takes a user several steps, each with the pods that it may cost. */
enum Story {
  ROLLBACK,
  RELEASE_AND_ADOPTION,
  DELETED_RESOURCE,
  LOST_NODE,
  RESTORE,
  STAGES,
  LEADER_AND_ZONES,
  DEPLOYMENT_STAGES,
  RENAMED_CLAIM;

  private static final Spec DB =
      Spec.statefulSet("db")
          .replicas(2)
          .claim("spec: {storageClassName: standard}")
          .spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}");

  void play(Cluster cluster, String namespace) {
    SoakedSet db =
        new SoakedSet(
            cluster, namespace, this == DEPLOYMENT_STAGES ? Spec.deployment("db").replicas(2) : DB);
    switch (this) {
      case ROLLBACK -> rollback(db);
      case RELEASE_AND_ADOPTION -> releaseAndAdoption(db);
      case DELETED_RESOURCE -> deletedResource(db);
      case LOST_NODE -> lostNode(db);
      case RESTORE -> restore(db);
      case STAGES -> stages(db);
      case LEADER_AND_ZONES -> leaderAndZones(db);
      case DEPLOYMENT_STAGES -> deploymentStages(db);
      case RENAMED_CLAIM -> renamedClaim(db);
    }
  }

  private static void start(SoakedSet db, UnaryOperator<Spec> first) {
    db.edit(first).awaitReady().note();
  }

  private static void rollback(SoakedSet db) {
    start(db, spec -> spec.spec("recovery: {autoRollback: true}"));
    db.edit(spec -> spec.image(Spec.CRASHING)).awaitImages(GOOD, Spec.CRASHING);
    db.edit(spec -> spec.spec("progressDeadlineSeconds: 1"))
        .awaitSaying("RolledBack:")
        .awaitImages(GOOD, GOOD);
    db.edit(spec -> spec.image(GOOD)).awaitReady().expectReplaced("db-1");
  }

  private static void releaseAndAdoption(SoakedSet db) {
    start(db, Spec::gated);
    db.edit(spec -> spec.policy("Parallel")).command("release", "sts/db");
    db.command("adopt", "sts/db");
    db.awaitReady().expectReplaced();
  }

  private static void deletedResource(SoakedSet db) {
    start(db, spec -> spec.spec("deletionPolicy: Orphan"));
    db.edit(spec -> spec.policy("Parallel"));
    db.await(
        "a recreate",
        () ->
            db.all(ApiType.REVISION).size() > 1
                || db.all(ApiType.child(Kind.STATEFUL_SET))
                    .toString()
                    .contains("\"podManagementPolicy\":\"Parallel\""));
    db.deleteResource();
    db.await("the end of the recreate", () -> db.all(ApiType.REVISION).size() == 1);
    db.edit(spec -> spec).awaitReady().expectReplaced();
  }

  private static void lostNode(SoakedSet db) {
    db.setNode(db.namespace, true);
    start(
        db,
        spec -> spec.pod("nodeSelector: {%s: %s}".formatted(StandInNode.HOSTNAME, db.namespace)));
    db.setNode(db.namespace, false);
    db.edit(spec -> spec.image(NEXT)).awaitSaying("Rule NodeIsReady").expectReplaced();
    db.setNode(db.namespace, true);
    db.awaitReady().expectReplaced("db-0", "db-1");
  }

  /** Without claims, since the restore of volumes is the backup tool's affair. */
  private static void restore(SoakedSet db) {
    start(db, spec -> spec.minusClaim("data").gated());
    SoakedSet restored = db.twin();
    Map<ApiType, String> kinds = new LinkedHashMap<>();
    kinds.put(ApiType.POD, "Pod");
    kinds.put(ApiType.REVISION, "ControllerRevision");
    kinds.forEach(
        (type, kind) -> {
          for (JsonNode saved : db.all(type)) {
            ObjectNode object =
                Json.copy(saved)
                    .put("apiVersion", type.apiVersion())
                    .put("kind", kind)
                    .without("status");
            object
                .withObjectProperty("metadata")
                .retain("name", "labels", "annotations")
                .put("namespace", restored.namespace);
            restored.create(object);
          }
        });
    restored.note().edit(spec -> spec).awaitReady().expectReplaced();
    restored.deleteResource();
  }

  private static void stages(SoakedSet db) {
    start(
        db,
        spec ->
            spec.serving()
                .spec("recovery: {autoRollback: true}")
                .rollout(
                    "{trialPod: true, steps: [{replicas: 1, approval: true}], checks: [{name:"
                        + " serves, httpGet: {port: stand-in}, failureLimit: 1}]}"));
    db.edit(spec -> spec.image(Spec.UNPULLABLE)).awaitSaying("TrialFailed:").expectReplaced();
    db.edit(spec -> spec.image(Spec.SICK))
        .awaitSaying("RolledBack:")
        .awaitImages(GOOD, GOOD)
        .expectReplaced("db-1");
    db.edit(spec -> spec.image(NEXT)).awaitSaying("AwaitingApproval:").expectReplaced("db-1");
    db.command("promote", "msts/db");
    db.awaitReady().expectReplaced("db-0");
  }

  /** The leader is db-2, and shares its zone with db-0. By ordinals it would be the first to go. */
  private static void leaderAndZones(SoakedSet db) {
    List<String> zones = List.of(db.namespace + "-a", db.namespace + "-b");
    zones.forEach(node -> db.setNode(node, true));
    start(
        db,
        spec ->
            spec.replicas(3)
                .spec(
                    "template: {metadata: {annotations: {%s: '%s'}}}"
                        .formatted(StandInNode.NODES, String.join(",", zones)))
                .rollout(
                    """
                    zoneKey: %s
                    leader: {selector: {matchLabels: {statefulset.kubernetes.io/pod-name: db-2}}}
                    steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]
                    checks: [{name: up, prometheus: {query: 'up{pod="$pod"}', min: "1"}}]
                    """
                        .formatted(StandInNode.HOSTNAME)));
    db.edit(spec -> spec.image(NEXT))
        .awaitSaying("AwaitingApproval:", "Step 1 of")
        .expectReplaced("db-1");
    db.approve();
    db.awaitSaying("AwaitingApproval:", "Step 2 of").expectReplaced("db-0");
    db.approve();
    db.awaitReady().expectReplaced("db-2");
  }

  private static void deploymentStages(SoakedSet db) {
    start(
        db,
        spec ->
            spec.spec("recovery: {autoRollback: true}")
                .rollout(
                    """
                    steps: [{replicas: 1, approval: true}]
                    checks: [{name: writes, run: {command: [write]}, failureLimit: 1}]
                    """));
    db.edit(spec -> spec.image(Spec.SICK)).awaitSaying("RolledBack:").expectReplaced();
    db.edit(spec -> spec.image(NEXT)).awaitSaying("AwaitingApproval:").expectReplaced();
    db.approve();
    db.awaitReady().awaitImages(NEXT, NEXT);
  }

  private static void renamedClaim(SoakedSet db) {
    start(db, spec -> spec);
    db.edit(
        spec ->
            spec.minusClaim("data")
                .plusClaim("store")
                .claim("spec: {storageClassName: standard}")
                .spec("storage: {copyFrom: {store: data-db}}"));
    db.awaitReady().expectReplaced("db-0", "db-1");
  }
}
