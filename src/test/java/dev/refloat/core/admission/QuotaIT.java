package dev.refloat.core.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No healthy pod goes whose successor a quota would refuse. */
class QuotaIT extends ClusterTest {
  private static final Spec DB =
      Spec.statefulSet("db").replicas(2).container("resources: {requests: {cpu: 100m}}");
  private static final String RUNTIME_CLASS =
      "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %s}, handler: vm,"
          + " overhead: {podFixed: {cpu: 150m}}}";
  private static final String PRIORITY_CLASS =
      "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 1}";

  private static Spec larger(Spec spec) {
    return spec.container("resources: {requests: {cpu: 200m}}");
  }

  private void limit(String spec, String used) {
    quota("requests.cpu", spec, used);
  }

  private void quota(String resource, String spec, String used) {
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: %s}, spec: %s}"
            .formatted(resource, spec));
    Await.until(
        "the quota's status",
        () ->
            stage
                .find(ApiType.QUOTA, resource)
                .orElseThrow()
                .at("/status/used/" + resource)
                .asText()
                .equals(used));
  }

  /** Returns once pods may name it. */
  private void createClass(String yaml, String podSpec) {
    stage.cluster().apply(yaml.formatted(stage.namespace()));
    Await.until(
        "the class",
        () ->
            stage
                .kubectl(
                    "run",
                    "probe",
                    "--image=x",
                    "--dry-run=server",
                    "--overrides={\"spec\":{\"%s\":\"%s\"}}".formatted(podSpec, stage.namespace()))
                .run()
                .succeeded());
  }

  private static boolean holds(App db, String pod) {
    return db.ready()
        .filter(ready -> ready.message().contains("PodComesBack holds pod " + pod))
        .isPresent();
  }

  /** Once db-1 is back and Ready, db-0 would go. */
  private static void assertOnlyOneIsReplaced(App db) {
    db.await(
        "to hold db-0",
        () ->
            db.replacedPods().contains("db-1")
                && db.pod("db-1").filter(Pod::ready).isPresent()
                && db.reason().equals("PodRefused")
                && holds(db, "db-0"));
    assertThat(db.replacedPods()).containsExactly("db-1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQuotaWithRoomForOneLargerPodLetsOnlyOneBeReplaced(boolean dryRuns) {
    App db = stage.running(DB.spec("checkPodAdmission: " + dryRuns));
    limit("{hard: {requests.cpu: 350m}}", "200m");

    assertOnlyOneIsReplaced(db.edit(QuotaIT::larger));
  }

  @Test
  void aRolloutThatJustFitsIsLeftToKubernetes() {
    App db = stage.running(DB.pod("terminationGracePeriodSeconds: 3600"));
    limit("{hard: {requests.cpu: 400m}}", "200m");
    actAs("db-1", "linger");

    db.edit(QuotaIT::larger)
        .await(
            "to wait for db-1",
            () -> db.ready().filter(ready -> ready.message().contains("db-1")).isPresent());

    assertThat(db.closed()).isFalse();
  }

  @Test
  void growthThatOnlyAdmissionAddsShowsInTheFirstNewPod() {
    createClass(RUNTIME_CLASS, "runtimeClassName");
    App db = stage.running(DB.gated().spec("checkPodAdmission: false"));
    limit("{hard: {requests.cpu: 400m}}", "200m");

    assertOnlyOneIsReplaced(db.edit(spec -> spec.pod("runtimeClassName: " + stage.namespace())));
  }

  /** As when Kubernetes recounts just as a pod is replaced, and misses the new one. */
  @Test
  void aQuotaThatCountsTooLittleIsNotBelieved() {
    App db = stage.running(DB);
    limit("{hard: {requests.cpu: 250m}}", "200m");
    stage
        .cluster()
        .api()
        .send(
            Request.mergePatch(
                ApiType.QUOTA.at(stage.namespace(), "requests.cpu") + "/status",
                Yaml.parse("status: {used: {requests.cpu: 100m}}")));

    // Should Kubernetes recount just now, the edit is refused at once.
    db.edit(QuotaIT::larger)
        .await("to be held", () -> holds(db, "db-1") || db.reason().equals("PodRefused"));

    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void theRoomThatOnePodOfABatchNeedsIsNotGivenToTheNext() {
    App db = stage.running(DB.policy("Parallel").maxUnavailable(2));
    limit("{hard: {requests.cpu: 350m}}", "200m");
    actAs("db-1", "linger");

    db.edit(QuotaIT::larger).await("to hold db-0", () -> holds(db, "db-0"));

    assertThat(db.pod("db-0").orElseThrow().meta().deleting()).isFalse();
    assertThat(db.pod("db-1").orElseThrow().meta().deleting()).isTrue();
  }

  @Test
  void aPromotionDoesNotTakeAPodWhoseSuccessorExceedsTheQuota() {
    App db = stage.running(DB.policy("Parallel").maxUnavailable(2));
    limit("{hard: {requests.cpu: 350m}}", "200m");
    actAs("db-1", "linger");
    db.edit(spec -> larger(spec).paused(true)).awaitBlock("NotPaused");

    Cli.run(stage, "promote", "--full", "msts/db").orThrow();

    db.await("to hold db-0", () -> holds(db, "db-0"));
    assertThat(db.replacedPods()).containsExactly("db-1");
  }

  @Test
  void aFullQuotaOfPodsDoesNotHideAQuotaThatTheNewPodWouldExceed() {
    createClass(RUNTIME_CLASS, "runtimeClassName");
    App db = stage.running(DB.pod("runtimeClassName: " + stage.namespace()));
    quota("pods", "{hard: {pods: 2}}", "2");
    limit("{hard: {requests.cpu: 550m}}", "500m");

    // The server names either. If it is the one for CPU, the edit is refused at once.
    db.edit(QuotaIT::larger).awaitReason(Reason.PodRefused);

    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aPodThatWasResizedInPlaceDoesNotPredictItsSuccessorsSize() {
    assumeFalse(Binaries.KUBERNETES.startsWith("1.29."), "no resizing in place");
    App db = stage.running(DB.partition(1)).setImage(Spec.NEXT).awaitReady();
    String container = db.child().at("/spec/template/spec/containers/0/name").asText();
    // A node that can resize says so by reporting resources.
    patchPod(
        "db-1",
        "status",
        "status: {containerStatuses: [{name: %s, resources: {}}]}".formatted(container));
    patchPod(
        "db-1",
        "resize",
        "spec: {containers: [{name: %s, resources: {requests: {cpu: 600m}}}]}"
            .formatted(container));
    limit("{hard: {requests.cpu: 1}}", "700m");

    db.edit(spec -> spec.partition(0)).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-1", "db-0");
  }

  private void patchPod(String pod, String subresource, String yaml) {
    stage.kubectl("patch", "pod", pod, "--subresource=" + subresource, "-p", yaml).run().orThrow();
  }

  @Test
  void losingAPriorityClassClosesTheGateForTheQuotaOfPodsWithNone() {
    createClass(PRIORITY_CLASS, "priorityClassName");
    App db = stage.running(DB.spec("priorityClassName: " + stage.namespace()));
    limit(
        "{hard: {requests.cpu: 150m}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass,"
            + " operator: DoesNotExist}]}}",
        "0");
    actAs("db-1", "linger");

    db.edit(spec -> spec.spec("priorityClassName: null")).awaitMessage("db-1");

    assertThat(db.closed()).isTrue();
  }

  @Test
  void aRenamedContainerNeedsNoRoom() {
    App db = stage.running(DB.gated().spec("checkPodAdmission: false"));
    limit("{hard: {requests.cpu: 200m}}", "200m");

    db.edit(spec -> spec.container("name: renamed")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-1", "db-0");
  }

  @Test
  void aBatchThatJustFitsIsNotHeld() {
    App db = stage.running(DB.policy("Parallel").maxUnavailable(2));
    limit("{hard: {requests.cpu: 400m}}", "200m");
    actAs("db-1", "linger");

    db.edit(QuotaIT::larger).await("to replace db-0", () -> db.replacedPods().contains("db-0"));

    assertThat(db.pod("db-1").orElseThrow().meta().deleting()).isTrue();
  }

  @Test
  void whatAdmissionAddsToEachPodHidesNoGrowth() {
    createClass(RUNTIME_CLASS, "runtimeClassName");
    App db = stage.running(DB.pod("runtimeClassName: " + stage.namespace()));
    limit("{hard: {requests.cpu: 650m}}", "500m");

    assertOnlyOneIsReplaced(db.edit(QuotaIT::larger));
  }

  @Test
  void aNewPriorityClassBringsWholePodsUnderItsQuota() {
    createClass(PRIORITY_CLASS, "priorityClassName");
    App db = stage.running(DB);
    limit(
        "{hard: {requests.cpu: 150m}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [%s]}]}}"
            .formatted(stage.namespace()),
        "0");

    assertOnlyOneIsReplaced(db.edit(spec -> spec.spec("priorityClassName: " + stage.namespace())));
  }
}
