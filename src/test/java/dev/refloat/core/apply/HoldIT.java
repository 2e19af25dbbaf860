package dev.refloat.core.apply;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HoldIT extends ClusterTest {
  @Test
  void anInstallWaitsForItsPriorityClassAndThenGoesAhead() {
    String priority = stage.namespace();
    App web =
        stage.apply(
            deployment("web")
                .pod("priorityClassName: loses")
                .spec("priorityClassName: " + priority));

    assertThat(web.awaitReason(Reason.PodRefused))
        .contains(
            "Deployment web",
            "no PriorityClass with name " + priority + " was found",
            "correct spec.priorityClassName");
    assertThat(web.findChild()).isEmpty();
    web.awaitEvent("PodRefused");

    stage
        .cluster()
        .apply(
            "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 1}"
                .formatted(priority));
    assertThat(web.awaitReady().child().at("/spec/template/spec/priorityClassName").asText())
        .isEqualTo(priority);
  }

  @Test
  void theSameValueSpeltAnotherWayIsNoChange() {
    App db = stage.running(statefulSet("db").replicas(1));
    String before = db.childUid();

    db.edit(
        spec ->
            spec.policy("OrderedReady")
                .claim(
                    "{kind: PersistentVolumeClaim, spec: {volumeMode: Filesystem, resources:"
                        + " {requests: {storage: 1024Mi}}}}"));

    assertThat(db.awaitReady().childUid()).isEqualTo(before);
    assertThat(db.status().warnings()).isEmpty();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void duringAHoldReplicasFollowAndAScaleDownKeepsTheClaimsThatTheEditRetains() {
    App db = stage.running(statefulSet("db").replicas(1).deletingClaims());

    db.edit(spec -> spec.spec("priorityClassName: hihg").image(NEXT).replicas(2));

    db.await("to scale up", () -> db.status().readyReplicas() == 2).awaitReason(Reason.PodRefused);
    assertThat(db.images()).containsExactly(GOOD, GOOD);

    db.edit(
            spec ->
                spec.replicas(1).spec("persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}"))
        .await("to scale down", () -> db.images().equals(List.of(GOOD)))
        .awaitReason(Reason.PodRefused);

    db.edit(spec -> spec.spec("priorityClassName: null")).awaitReady();
    assertThat(db.images()).containsExactly(NEXT);
    assertThat(db.all(ApiType.CLAIM)).hasSize(2);
  }

  @Test
  void orphanTakesEffectDuringAHold() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1));
    closing(
        new Policy(
            stage,
            "statefulsets",
            review -> {
              if (review.object().at("/spec/replicas").asInt() > 1) {
                throw new Policy.Denial("one is enough");
              }
            }));
    db.edit(spec -> spec.spec("{replicas: 2, deletionPolicy: Orphan}"))
        .awaitReason(Reason.SpecRefused);

    db.delete("Foreground");

    db.awaitResourceGone().awaitControllers();
    assertThat(db.findChild()).isPresent();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aFullQuotaHoldsOnlyAPodThatWouldNotFitInPlaceOfTheOld() {
    App db = stage.running(cpu(statefulSet("db").replicas(2), "100m"));
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a-pods}, spec: {hard: {pods: 2}}}");
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: b-cpu}, spec: {hard: {requests.cpu:"
            + " 200m}}}");
    db.await(
        "the quotas",
        () ->
            stage.list(ApiType.QUOTA, "").stream()
                .allMatch(quota -> quota.path("status").has("used")));

    db.edit(spec -> cpu(spec, "150m"));
    assertThat(db.awaitReason(Reason.PodRefused)).contains("exceeded quota");
    assertThat(db.replacedPods()).isEmpty();

    db.edit(spec -> cpu(spec, "0.1").image(NEXT)).awaitReady();
    assertThat(db.images()).containsExactly(NEXT, NEXT);
  }

  @Test
  void aSurgeThatAQuotaRefusesIsExplained() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .spec("strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}"));
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: 1}}}");
    web.await(
        "the quota",
        () -> stage.find(ApiType.QUOTA, "pods").orElseThrow().path("status").has("used"));

    assertThat(web.setImage(NEXT).awaitReason(Reason.PodNotReady)).contains("exceeded quota: pods");
  }

  @Test
  void aChildThatIsOnItsWayOutIsWaitedFor() {
    App first = stage.running(statefulSet("db").replicas(1));
    first.patchChild("metadata: {finalizers: [example.com/slow]}");
    first.delete("Background");

    App second = stage.apply(statefulSet("db").replicas(1));

    second.awaitReason(Reason.ChildTerminating);
    second.patchChild("metadata: {finalizers: null}");
    assertThat(second.awaitReady().events()).noneMatch(event -> event.startsWith("NameTaken"));
  }

  @Test
  void aClaimThatWouldBeRefusedHoldsTheCreation() {
    App db = stage.apply(statefulSet("db").claim("metadata: {labels: {version: 'not a label'}}"));

    assertThat(db.awaitReason(Reason.ClaimRefused)).contains("data-db-0", "metadata.labels");
    assertThat(db.findChild()).isEmpty();
  }

  @Test
  void thePodCheckCanBeTurnedOffWhereOnlyControllersMayCreatePods() throws Exception {
    closing(
        new Policy(
            stage,
            "pods",
            review -> {
              if (review.operation().equals("CREATE") && review.byRefloat()) {
                throw new Policy.Denial("only controllers create pods");
              }
            }));
    App web = stage.apply(deployment("web").replicas(1));
    assertThat(web.awaitReason(Reason.PodRefused))
        .contains("only controllers create pods", "checkPodAdmission");

    web.edit(spec -> spec.spec("checkPodAdmission: false")).awaitReady();

    assertThat(web.images()).containsExactly(GOOD);
  }

  @Test
  void aStrangersSetOfTheSameNameIsNeverTouched() {
    App theirs = stage.running(statefulSet("db").replicas(1).asNative());
    JsonNode before = theirs.child();

    App ours = stage.apply(statefulSet("db").image(NEXT));

    assertThat(ours.awaitReason(Reason.NameTaken)).contains("StatefulSet db exists already");
    ours.delete("Foreground");
    operator.awaitLastPass(ours.awaitResourceGone());
    theirs.awaitControllers();
    assertThat(theirs.child()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void suspendingStopsEveryWriteExceptStatus(boolean onTheChild) {
    App db = stage.running(statefulSet("db").replicas(1));
    db.setImage(CRASHING).awaitBroken("db-0").startAfresh();
    String target = onTheChild ? "statefulset/db" : "msts/db";
    stage.kubectl("annotate", target, Keys.SUSPEND + "=true").run().orThrow();
    db.await("to notice the brake", () -> !db.status().warnings().isEmpty());
    operator.dieAfterWrites(Integer.MAX_VALUE);

    db.edit(spec -> spec.image(GOOD).replicas(2)).awaitReason(Reason.Suspended);

    operator.awaitPasses();
    assertThat(operator.writes()).isEmpty();
    stage.kubectl("annotate", target, Keys.SUSPEND + "-").run().orThrow();
    assertThat(db.awaitReady().images()).containsExactly(GOOD, GOOD);
    assertThat(db.status().warnings()).isEmpty();
  }

  private static Spec cpu(Spec spec, String amount) {
    return spec.container("resources: {requests: {cpu: %s}}".formatted(amount));
  }
}
