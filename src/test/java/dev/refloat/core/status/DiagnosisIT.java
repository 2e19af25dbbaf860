package dev.refloat.core.status;

import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.StandInStorage;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.kube.ApiType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The causes and warnings that need no kubelet. Those that do are in {@code DiagnosisE2E}. */
class DiagnosisIT extends ClusterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FailedAttachVolume | Multi-Attach error for volume v | cannot attach a volume: Multi-Attach error for volume v.
          Unhealthy | Readiness probe failed: a secret from the log | fails the readiness probe of container app. Correct
          Unhealthy | Readiness probe failed: HTTP probe failed with statuscode: 503 | of container app: statuscode: 503.
          """)
  void anEventOfTheKubeletIsQuotedAndItsRepeatsCauseNoWrite(
      String reason, String message, String expected) {
    App db = stage.apply(statefulSet("db").replicas(1).image(NEVER_READY));
    // The set's own count comes a moment after the pod, and changes the status too.
    db.await(
        "to have a pod",
        () ->
            db.status().updatedReplicas() == 1
                && db.pod("db-0").filter(pod -> !pod.node().isEmpty()).isPresent());

    warn(stage.find(ApiType.POD, "db-0").orElseThrow(), reason, message);

    assertThat(db.awaitReason(Reason.PodNotReady))
        .contains("Pod db-0", expected)
        .doesNotContain("secret");
    JsonNode status = db.resource().path("status");
    stage.patch(ApiType.EVENT, "warning", "{count: 2, message: '%s, try 2'}".formatted(message));
    operator.awaitPasses();
    assertThat(db.resource().path("status")).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app:unready | NetworkNotReady | no CNI | gets no sandbox: no CNI
          app:unready | FailedCreatePodContainer | no cgroup | gets no sandbox: no cgroup
          app:unready | FailedPrepareDynamicResources | no driver | does not get its devices: no driver
          app:unready | FileSystemResizeFailed | too large | cannot mount a volume: too large
          app:unready | VolumePermissionChangeInProgress | so many | to get its fsGroup: so many
          app:unready | FailedValidation | odd | is not started by its kubelet: odd
          app:unready | FailedSync | odd | is not started by its kubelet: odd
          app:unready | FailedPodSandBoxStatus | lost | gets no sandbox: lost
          app:unready | FailedMountOnFilesystemMismatch | xfs | cannot mount a volume: xfs
          app:unready | Unhealthy | Liveness probe failed: secret | fails the liveness probe of container app. Correct
          app:crash | Unhealthy | Liveness probe failed: secret | exit code 1): the liveness probe of container app has failed.
          app:crash | FailedPostStartHook | secret | exit code 1): the postStart hook of container app has failed.
          """)
  void anEventThatSaysWhyAPodDoesNotRunIsQuoted(
      String image, String reason, String message, String expected) {
    App db = stage.apply(statefulSet("db").replicas(1).image(image));
    db.await(
        "to have a pod", () -> db.pod("db-0").filter(pod -> !pod.node().isEmpty()).isPresent());

    warn(stage.find(ApiType.POD, "db-0").orElseThrow(), reason, message);

    assertThat(db.awaitMessage(expected).ready().orElseThrow().message()).doesNotContain("secret");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void statusNamesAWaitThatIsNoFault(Kind kind) {
    App app =
        stage.apply(
            RollbackIT.app(kind)
                .replicas(1)
                .image(NEVER_READY)
                .container("readinessProbe: {tcpSocket: {port: 1}}"));

    assertThat(app.awaitMessage("waits for the readiness probe of container app").reason())
        .isEqualTo("RollingOut");
    stage
        .apply(
            RollbackIT.app(kind).metadata("name: slow").spec("{replicas: 1, minReadySeconds: 500}"))
        .awaitMessage("has yet to be Ready for minReadySeconds");
  }

  @Test
  void statusSaysThatAPodOutsideTheSelectorHasTakenAName() {
    App db = stage.running(statefulSet("db"));

    stage.patch(ApiType.POD, "db-1", "metadata: {labels: {app: debug}}");

    db.awaitMessage(
        "the name db-1 is taken by a pod whose labels do not match the selector app=db");
    stage.patch(ApiType.POD, "db-1", "metadata: {labels: {app: db}}");
    db.awaitReady();
  }

  @Test
  void statusSaysThatAPodOfAnotherOwnerHasTakenAName() {
    JsonNode owner = stage.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}");
    stage.apply(
        "{apiVersion: v1, kind: Pod, metadata: {name: db-0, labels: {app: db}, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: other, uid: %s, controller: true}]}, spec: {containers: [{name: app, image: app}]}}"
            .formatted(Meta.of(owner).uid()));

    stage
        .apply(statefulSet("db"))
        .awaitMessage("the name db-0 is taken by a pod that belongs to ConfigMap other");
  }

  @Test
  void aReplicaSetThatIsRefusedIsNamed() {
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard:"
            + " {count/replicasets.apps: 0}}}");
    Await.until(
        "the quota",
        () -> stage.find(ApiType.QUOTA, "none").orElseThrow().path("status").has("used"));

    stage.apply(deployment("web")).awaitMessage("exceeded quota: none");
  }

  @Test
  void aClaimThatWasNeverBoundIsNamedOnceItsTemplateIsCorrected() {
    allowClaimsToGo();
    App db =
        stage.apply(
            statefulSet("db")
                .replicas(1)
                .pod("nodeSelector: {a: b}")
                .claim(
                    "{metadata: {annotations: {%s: 'true'}}, spec: {storageClassName: standrad}}"
                        .formatted(StandInStorage.UNBOUND)));
    db.awaitReason(Reason.PodNotReady);
    warn(
        stage.find(ApiType.CLAIM, "data-db-0").orElseThrow(),
        "ProvisioningFailed",
        "no such class");
    db.awaitMessage("if that takes another PVC template, also delete the PVC");

    db.edit(
        spec -> spec.claim("{metadata: {annotations: null}, spec: {storageClassName: standard}}"));

    assertThat(db.awaitReason(Reason.ClaimNeverBound))
        .contains("storageClassName")
        .endsWith("delete pvc data-db-0");
    assertThat(db.status().warnings()).isEmpty();
  }

  @Test
  void aClaimThatIsBeingRestoredIsNeverSaidToHoldNoData() {
    JsonNode claim =
        stage.apply(
            "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0, annotations: {%s: 'true'}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}, dataSource: {kind: PersistentVolumeClaim, name: backup}}}"
                .formatted(StandInStorage.UNBOUND));
    warn(claim, "ProvisioningFailed", "the source is not ready");

    App db =
        stage
            .apply(statefulSet("db").replicas(1).pod("nodeSelector: {a: b}"))
            .awaitMessage("the source is not ready");

    assertThat(db.awaitReason(Reason.PodNotReady)).doesNotContain("delete");
  }

  @Test
  void aSurgeOnAFullQuotaIsWarnedOfBeforeTheRolloutAndNotOnceThereIsRoom() {
    App web = stage.running(deployment("web").replicas(2));
    String quota =
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: %d}}}";
    stage.apply(quota.formatted(2));
    Await.until(
        "the quota",
        () -> stage.find(ApiType.QUOTA, "few").orElseThrow().at("/status/used/pods").asInt() == 2);
    String warning = "despite the quota few, which is short of pods";

    assertThat(
            Cli.reading(web.spec().image(NEXT).object().toString(), stage, "plan", "-f", "-").out())
        .contains(warning);
    assertThat(Cli.run(stage, "doctor", "deploy/web").out()).contains(warning);
    assertThat(web.setImage(NEXT).awaitWarning(Warning.Cause.SurgeMayDeadlock))
        .contains(warning, "maxUnavailable");
    stage.apply(quota.formatted(3));
    web.await("to end with no warning", () -> web.isReady() && web.status().warnings().isEmpty());
  }

  @Test
  void anUnboundClaimIsNamedWithItsCause() {
    App db =
        stage.apply(
            statefulSet("db")
                .replicas(1)
                .pod("nodeSelector: {a: b}")
                .claim("metadata: {annotations: {%s: 'true'}}".formatted(StandInStorage.UNBOUND)));
    assertThat(db.awaitReason(Reason.PodNotReady)).contains("cannot be scheduled");

    warn(
        stage.find(ApiType.CLAIM, "data-db-0").orElseThrow(),
        "ProvisioningFailed",
        "no such class");

    db.awaitMessage("waits for PVC data-db-0 to be bound: no such class");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aPodThatIsRefusedIsReportedInTheServersWords(Kind kind) {
    App app = stage.running(RollbackIT.app(kind).replicas(1));
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: 1}}}");
    app.await(
        "the quota",
        () -> stage.find(ApiType.QUOTA, "few").orElseThrow().path("status").has("used"));

    app.edit(spec -> spec.replicas(2));

    assertThat(app.awaitReason(Reason.PodNotReady))
        .contains("cannot create a pod", "exceeded quota: few");
    assertAtRest();
  }

  @Test
  void aPodThatOutstaysItsGracePeriodIsReportedWithItsNode() {
    App db = stage.running(statefulSet("db").replicas(1));
    actAs("db-0", "linger");

    db.setImage(NEXT);

    assertThat(db.awaitReason(Reason.PodTerminating)).contains("Pod db-0", "node stand-in");
    assertThat(db.pod("db-0")).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          volumes: [{name: v, persistentVolumeClaim: {claimName: single}}] | the ReadWriteOnce PVC single
          containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 8080}]}] | the host port 8080
          affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}} | a required anti-affinity on zone
          topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, minDomains: 4, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}] | a topology spread over zone
          """)
  void aSurgeThatMayDeadlockIsWarnedOfOnceWithItsNumbers(String pod, String obstacle) {
    stage.apply(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: single}, spec:"
            + " {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");

    App web = stage.running(deployment("web").pod(pod));

    assertThat(web.status().warnings())
        .singleElement()
        .asString()
        .contains("maxUnavailable 25%", "comes to 0 and maxSurge 25% to 1", obstacle);
    assertThat(web.edit(spec -> spec.replicas(4)).awaitReady().status().warnings()).isEmpty();
    assertThat(web.events()).filteredOn(event -> event.startsWith("SurgeMayDeadlock")).hasSize(1);
  }

  @Test
  void anAutoscalerOnTheChildIsWarnedOfWhileReplicasIsSet() {
    stage.apply(
        "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: auto}, spec:"
            + " {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name:"
            + " web}}}");

    App web = stage.running(deployment("web").replicas(1));

    assertThat(web.status().warnings())
        .singleElement()
        .asString()
        .contains("HorizontalPodAutoscaler auto", "spec.replicas (1)");
    assertThat(web.edit(spec -> spec.spec("replicas: null")).awaitReady().status().warnings())
        .isEmpty();
  }

  private void warn(JsonNode object, String reason, String message) {
    Meta meta = Meta.of(object);
    stage.apply(
        "{apiVersion: v1, kind: Event, metadata: {name: warning}, type: Warning, reason: %s, message: '%s', involvedObject: {kind: %s, namespace: %s, name: %s, uid: %s, fieldPath: 'spec.containers{app}'}}"
            .formatted(
                reason,
                message,
                object.path("kind").asText(),
                meta.namespace(),
                meta.name(),
                meta.uid()));
  }
}
