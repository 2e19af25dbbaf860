package dev.refloat.feature.canary;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.StandInNode;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The finalizer and the way through zero, with the real controllers. What is decided when is tested
 * on the model.
 */
class CanaryIT extends ClusterTest {
  private static final String STEP = "steps: [{replicas: 1, approval: true}]";

  /** With db-1 as its canary and db-2 added since, so that no partition fits. */
  private App pinned(String policy) {
    App db = stage.running(Spec.statefulSet("db").replicas(2).policy(policy).rollout(STEP));
    db.setImage(NEXT).awaitReason(Reason.AwaitingApproval);
    return awaitStep(db.edit(spec -> spec.replicas(3)));
  }

  private App awaitStep(App db) {
    db.await(
        "to wait with three pods",
        () ->
            db.reason().equals("AwaitingApproval")
                && db.status().availableReplicas() == 3
                && db.all(ApiType.POD).stream()
                        .map(Pod::of)
                        .filter(pod -> pod.ready() && pod.stays())
                        .count()
                    == 3
                && held().equals(List.of("db-1"))
                && db.child().at("/spec/updateStrategy/rollingUpdate/partition").asInt()
                    == Integer.MAX_VALUE
                && Child.of(Kind.STATEFUL_SET, db.child()).observed());
    assertThat(db.images()).containsExactly(GOOD, NEXT, GOOD);
    return db;
  }

  private List<String> held() {
    return stage.list(ApiType.POD, "").stream()
        .map(Meta::of)
        .filter(pod -> pod.finalizers().contains(Keys.CANARY))
        .map(Meta::name)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void eachOrdinalKeepsItsTemplateThroughALossZeroARecreateAndADeletedSet(String policy) {
    App db = pinned(policy);

    awaitStep(db.lose("db-1"));
    awaitStep(db.lose("db-2"));
    String first = db.childUid();
    db.edit(spec -> spec.policy(policy.equals("Parallel") ? "OrderedReady" : "Parallel"))
        .await(
            "to be recreated",
            () ->
                db.findChild().filter(set -> !Meta.of(set).uid().equals(first)).isPresent()
                    && db.record().isEmpty());
    awaitStep(awaitStep(db).lose("db-0"));
    db.edit(spec -> spec.replicas(0)).awaitReady();
    awaitStep(db.edit(spec -> spec.replicas(3)));
    List<String> pods = db.identities(ApiType.POD);
    stage.cluster().delete(db.child(), "Foreground");
    awaitStep(
        db.await(
            "to lose its pods",
            () -> db.identities(ApiType.POD).stream().noneMatch(pods::contains)));

    Cli.run(stage, "promote", "msts/db").orThrow();
    assertThat(db.awaitReady().images()).containsOnly(NEXT);
    assertThat(held()).isEmpty();
  }

  @Test
  void aSetThatAsksForOnDeleteKeepsItsOldTemplateThroughARecreate() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(2)
                .spec("updateStrategy: {type: OnDelete}")
                .rollout(STEP));
    db.edit(spec -> spec.policy("Parallel").image(NEXT)).awaitReason(Reason.AwaitingApproval);
    String lost = db.pod("db-0").orElseThrow().meta().uid();

    db.lose("db-0")
        .await(
            "to have it again",
            () -> db.pod("db-0").filter(pod -> !pod.meta().uid().equals(lost)).isPresent());

    assertThat(db.images()).containsExactly(GOOD, NEXT);
  }

  @Test
  void kubernetesKeepsTheOldTemplateThroughAScaleDownToAsManyPodsAsAreUpdated() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .policy("Parallel")
                .rollout("steps: [{replicas: 2, approval: true}]"));
    db.setImage(NEXT).awaitReason(Reason.AwaitingApproval);
    db.edit(spec -> spec.paused(true).replicas(2))
        .await("to count two pods", () -> db.child().at("/status/replicas").asInt() == 2);

    assertThat(db.child().at("/status/currentRevision"))
        .isNotEqualTo(db.child().at("/status/updateRevision"));
  }

  @Test
  void withTheOperatorDownAHeldPodSaysHowToLetItGo() {
    App db = pinned("Parallel");
    operator.close();
    JsonNode canary = stage.find(ApiType.POD, "db-1").orElseThrow();
    stage.cluster().delete(canary, "Background");
    String command =
        Meta.of(canary).annotation(Keys.CANARY).orElseThrow().replaceFirst(".*: kubectl ", "");

    assertThat(Cli.run(stage, "doctor").out()).contains("PodHeld", command);
    stage.cluster().kubectl(command.replace("'", "").split(" ", -1)).run().orThrow();

    db.await(
        "to have it again",
        () -> db.pod("db-1").filter(pod -> pod.ready() && pod.stays()).isPresent());
  }

  @Test
  void aResourceThatWentWhileTheOperatorWasDownLeavesNoFinalizer() {
    App db = pinned("Parallel");
    operator.close();
    db.delete("Orphan");
    db.awaitResourceGone();
    assertThat(Cli.run(stage, "doctor").out()).contains("PodHeld", "its resource is gone");

    operator.start();

    db.await("to have no finalizer", () -> held().isEmpty());
  }

  @Test
  void aDeletedNamespaceLeavesNoFinalizer() {
    allowClaimsToGo();
    pinned("OrderedReady");

    stage.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
    // Kubernetes deletes the pods first, and all else once they are gone.
    stage.kubectl("delete", "pods", "--all", "--wait=false").run().orThrow();

    Await.until("the finalizer to go", () -> held().isEmpty());
  }

  @Test
  void releaseLeavesTheSetOnItsPartitionAndPrintsACommandThatGoesOn() {
    App db = pinned("Parallel");
    operator.close();

    String command =
        Cli.run(stage, "release", "sts/db")
            .orThrow()
            .lines()
            .filter(line -> line.contains("patch statefulset"))
            .findFirst()
            .orElseThrow()
            .replaceFirst(".*: kubectl ", "");

    assertThat(held()).isEmpty();
    assertThat(db.awaitControllers().identities(ApiType.POD))
        .noneMatch(pod -> pod.endsWith("DELETING"));
    assertThat(db.images()).containsExactly(GOOD, NEXT, GOOD);
    stage.cluster().kubectl(command.replace("'", "").split(" ", -1)).run().orThrow();
    db.await("to be rolled out", () -> db.images().equals(List.of(NEXT, NEXT, NEXT)));
  }

  @Test
  void aDeploymentWakesOnItsOldTemplateAndAForeignTemplateWaitsForTheStep() {
    App web = stage.running(Spec.deployment("web").replicas(2).rollout(STEP));
    web.setImage(NEXT).awaitReason(Reason.AwaitingApproval);

    web.edit(spec -> spec.replicas(0))
        .awaitReady()
        .await("to have no pod", () -> web.images().isEmpty());
    web.edit(spec -> spec.replicas(2)).awaitReason(Reason.AwaitingApproval);
    assertThat(web.images()).containsExactlyInAnyOrder(GOOD, GOOD, NEXT);

    web.setImage(GOOD)
        .awaitReady()
        .await("to lose its extra pod", () -> web.images().size() == 2 && !web.closed())
        .startAfresh();
    // As Reloader does. The new pod never gets Ready, so that the test does not race the
    // Deployment's controller.
    web.patchChild(
        "spec: {template: {metadata: {annotations: {%s: unready}}}}"
            .formatted(StandInNode.ACTS_AS));
    web.awaitBlock("StepOpen");
    assertThat(web.await("to be paused", web::closed).replacedPods()).isEmpty();
    assertThat(Cli.run(stage, "abort", "mdeploy/web").orThrow()).contains("aborted");
    web.awaitReady();
  }
}
