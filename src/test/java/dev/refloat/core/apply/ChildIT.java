package dev.refloat.core.apply;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What reaches the child, and what stays on it. */
class ChildIT extends ClusterTest {
  @Test
  void labelsAndAnnotationsReachTheChildExceptThoseThatToolsTrackBy() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .metadata(
                    """
                    labels: {team: a, kustomize.toolkit.fluxcd.io/name: apps}
                    annotations: {note: b, meta.helm.sh/release-name: web, argocd.argoproj.io/tracking-id: c}
                    """));

    Meta child = Meta.of(web.child());
    assertThat(child.labels()).containsOnlyKeys("team", Keys.MANAGED);
    assertThat(child.annotations())
        .containsOnlyKeys(
            "note", Keys.APPLIED, Keys.RESOURCE_UID, "deployment.kubernetes.io/revision");
    assertThat(Json.withoutNulls(web.child().at("/spec/template/metadata")))
        .isEqualTo(Yaml.parse("labels: {app: web}"));

    web.edit(spec -> spec.metadata("labels: {team: null, tier: web}"));
    web.await(
        "to be relabelled",
        () -> Meta.of(web.child()).labels().keySet().equals(Set.of("tier", Keys.MANAGED)));
    assertThat(web.awaitReady().replacedPods()).isEmpty();
    assertAtRest();
  }

  @Test
  void handEditsArePutBackAlsoIfMadeWhileTheOperatorWasDown() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .pod("automountServiceAccountToken: false")
                .metadata("labels: {team: a}"));
    JsonNode spec = web.child().path("spec");

    web.patchChild(
        "{metadata: {labels: {team: b, refloat.dev/managed: null}}, spec: {replicas: 2}}");
    web.await("to be put back", () -> web.child().path("spec").equals(spec) && web.isReady());
    assertThat(Meta.of(web.child()).labels()).containsEntry("team", "a").containsKey(Keys.MANAGED);

    web.awaitEvent("EditReverted");
    operator.close();
    web.patchChild("spec: {template: {spec: {automountServiceAccountToken: null}}}");
    stage.kubectl("set", "image", "deployment/web", "app=" + NEXT).run().orThrow();
    operator.start();
    web.await("to be put back", () -> web.child().path("spec").equals(spec));
  }

  @Test
  void aHandEditOfTheTemplateDuringAHoldIsPutBackAfterIt() {
    App web = stage.running(deployment("web").replicas(1));
    web.edit(spec -> spec.spec("typo: 1")).awaitReason(Reason.SpecRefused);
    stage.kubectl("set", "image", "deployment/web", "app=" + NEXT).run().orThrow();
    web.edit(spec -> spec.replicas(2))
        .await("to scale", () -> web.images().equals(List.of(NEXT, NEXT)));

    web.edit(spec -> spec.spec("typo: null")).awaitReady();

    assertThat(web.child().at("/spec/template/spec/containers/0/image").asText()).isEqualTo(GOOD);
  }

  @Test
  void theUpdateStrategyCanBeChangedAndChangedBack() {
    App web = stage.running(deployment("web").replicas(1));
    App db = stage.running(statefulSet("db").replicas(1));

    web.edit(spec -> spec.spec("strategy: {type: Recreate}")).awaitReady();
    db.edit(spec -> spec.spec("updateStrategy: {type: OnDelete}").image(NEXT)).awaitReady();
    assertThat(web.child().at("/spec/strategy")).isEqualTo(Yaml.parse("type: Recreate"));
    assertThat(db.images()).as("OnDelete asks for no more").containsExactly(GOOD);

    web.edit(
            spec ->
                spec.spec(
                    "strategy: {type: null, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"))
        .awaitReady();
    db.edit(spec -> spec.spec("updateStrategy: null")).awaitReady();
    assertThat(web.child().at("/spec/strategy"))
        .isEqualTo(
            Yaml.parse("{type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"));
    assertThat(db.images()).containsExactly(NEXT);
  }

  @Test
  void whatTheResourceNoLongerSetsGoesAndTheRevisionReturns() {
    Spec plain = statefulSet("db").replicas(1).metadata("namespace: " + stage.namespace());
    stage.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: db}}");
    App db = stage.running(plain);
    String revision = db.status().updateRevision();
    db.edit(
            spec ->
                spec.pod(
                        "{serviceAccountName: db, volumes: [{name: tmp}], tolerations: [{operator:"
                            + " Exists}]}")
                    .container(
                        "{readinessProbe: {tcpSocket: {port: 1}}, env: [{name: A, value: x}, {name:"
                            + " A, value: z}], ports: [{containerPort: 1}]}"))
        .awaitReady();

    db.edit(spec -> plain).awaitReady();

    assertThat(db.status().updateRevision()).isEqualTo(revision);
  }

  @Test
  void theChildsReplicasFollowTheResourceOnlyIfItSetsThem() {
    App web = stage.running(deployment("web").replicas(1));
    stage.kubectl("scale", "mdeploy/web", "--replicas=2").run().orThrow();
    web.awaitReady();
    JsonNode scale =
        stage.cluster().api().send(Request.get(Cluster.path(web.resource()) + "/scale"));
    assertThat(scale.path("status")).isEqualTo(Yaml.parse("{replicas: 2, selector: app=web}"));

    stage.patch(ApiType.resource(Kind.DEPLOYMENT), "web", "spec: {replicas: null}");
    assertThat(web.awaitReady().status().replicas()).isEqualTo(2);
    web.patchChild("spec: {replicas: 3}");
    web.await("to follow the child", () -> web.status().availableReplicas() == 3);

    web.edit(spec -> spec.spec("replicas: null").image(NEXT)).awaitReady();
    assertThat(web.status().updatedReplicas()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aNewChildStartsLargeEnoughForThePodsThatItFinds(Kind kind) {
    App app =
        stage.running(
            (kind == Kind.STATEFUL_SET ? statefulSet("app").deletingClaims() : deployment("app"))
                .spec("replicas: null"));
    app.patchChild("spec: {replicas: 3}");
    app.await("to scale", () -> app.status().availableReplicas() == 3).startAfresh();
    String before = app.childUid();
    // The collector would delete a pod that it learns of only after its owner is gone.
    app.awaitControllers();

    stage.cluster().delete(app.child(), "Orphan");

    app.await(
        "to be created again",
        () -> app.findChild().filter(child -> !Meta.of(child).uid().equals(before)).isPresent());
    assertThat(app.child().at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(app.awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void claimsCarryTheirTemplatesLabelsNowAndLater() {
    App db =
        stage.running(
            statefulSet("db")
                .replicas(1)
                .claim(
                    "metadata: {labels: {helm.sh/chart: db-1, old: x}, annotations: {backup:"
                        + " daily}}"));
    String child = db.childUid();
    stage.patch(ApiType.CLAIM, "data-db-0", "metadata: {labels: {theirs: z}}");
    assertThat(db.child().at("/spec/volumeClaimTemplates/0/metadata/labels"))
        .isEqualTo(Yaml.parse("old: x"));

    db.edit(
            spec ->
                spec.replicas(2)
                    .claim(
                        "metadata: {labels: {helm.sh/chart: db-2, old: null}, annotations: {backup:"
                            + " hourly}}"))
        .awaitReady();

    List<Meta> claims = db.all(ApiType.CLAIM).stream().map(Meta::of).toList();
    assertThat(claims)
        .extracting(Meta::labels)
        .containsExactly(
            Map.of("app", "db", "helm.sh/chart", "db-2", "theirs", "z"),
            Map.of("app", "db", "helm.sh/chart", "db-2"));
    assertThat(claims)
        .allSatisfy(claim -> assertThat(claim.annotations()).containsEntry("backup", "hourly"));
    assertThat(db.childUid()).isEqualTo(child);
    assertAtRest();
  }

  @Test
  void claimsThatOnlyLookLikeOursAreLeftAlone() {
    String claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, labels: {app: %s}},"
            + " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    stage.apply(claim.formatted("data-db-copy-0", "db"));
    stage.apply(claim.formatted("data-db-7", "other"));

    stage.running(statefulSet("db").replicas(1).claim("metadata: {labels: {version: v1}}"));

    assertThat(stage.list(ApiType.CLAIM, "version=v1"))
        .extracting(found -> Meta.of(found).name())
        .containsExactly("data-db-0");
  }

  @Test
  void anOrphanedChildOutlivesItsResourceAndIsTakenBackByTheNext() {
    Spec spec = statefulSet("db").replicas(1).metadata("labels: {app.kubernetes.io/instance: db}");
    App first = stage.running(spec);
    first.edit(last -> last.spec("deletionPolicy: Orphan")).awaitReady();
    String child = first.childUid();
    assertThat(Meta.of(first.child()).annotation(Keys.ARGO_SYNC_OPTIONS))
        .contains("Prune=false,Delete=false");
    first.delete("Foreground");
    first.await(
        "to be gone", () -> stage.find(ApiType.resource(Kind.STATEFUL_SET), "db").isEmpty());

    App second = stage.apply(spec).awaitReady();

    assertThat(second.childUid()).isEqualTo(child);
    assertThat(Meta.of(second.child()).owners())
        .as("an adopted child is Orphan by default")
        .isEmpty();
    assertThat(second.replacedPods()).isEmpty();

    second.edit(last -> last.spec("deletionPolicy: Delete")).awaitReady().delete("Background");
    second.await("to go with its resource", () -> second.findChild().isEmpty());
  }

  @Test
  void aResourceThatIsReplacedAtOnceIsStillLookedAfter() {
    Spec spec = deployment("web").replicas(0).spec("deletionPolicy: Orphan");
    for (int round = 0; round < 15; round++) {
      stage.apply(spec).delete("Background");
      stage.apply(spec).awaitReady().delete("Background");
    }

    assertThat(stage.apply(spec.replicas(1)).awaitReady().images()).containsExactly(GOOD);
  }

  @Test
  void anEditMadeWhileThereWasNoResourceIsPutBack() {
    Spec spec = deployment("web").replicas(1).spec("deletionPolicy: Orphan");
    stage.running(spec).delete("Background");
    stage.kubectl("set", "image", "deployment/web", "app=" + NEXT).run().orThrow();

    assertThat(stage.running(spec).child().at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo(GOOD);
  }

  @Test
  void aDeploymentThatMissesItsDeadlineStallsUntilItIsFixed() {
    App web = stage.running(deployment("web").replicas(1));
    web.setImage(UNPULLABLE).awaitReason(Reason.PodNotReady);

    assertThat(
            web.edit(spec -> spec.spec("progressDeadlineSeconds: 2"))
                .awaitReason(Reason.ProgressDeadlineExceeded))
        .contains("cannot pull image app:missing");
    assertThat(web.status().currentRevision()).isNotEqualTo(web.status().updateRevision());

    web.setImage(NEXT).awaitReady();
    assertThat(web.status().currentRevision())
        .isEqualTo(web.status().updateRevision())
        .startsWith("web-");
  }

  @Test
  void aPausedDeploymentIsNotReadyForATemplateThatItHasNotRolledOut() {
    App web = stage.running(deployment("web").replicas(1));

    web.edit(spec -> spec.spec("paused: true").image(NEXT)).awaitReason(Reason.Paused);

    assertThat(web.images()).containsExactly(GOOD);
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void readyIsNeverTrueBeforeThePodsAreThere(Kind kind) {
    App app =
        stage.running(
            (kind == Kind.STATEFUL_SET ? statefulSet("app") : deployment("app")).replicas(1));
    Supplier<Set<Long>> readyFor = app.watchReadyGenerations();

    app.setImage(NEVER_READY).await("to start the pod", () -> app.images().contains(NEVER_READY));
    app.awaitControllers();
    operator.awaitPasses();

    assertThat(readyFor.get()).containsOnly(1L);
  }
}
