package dev.refloat.core;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.SICK;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Ordinary use with default settings, which must cost no pod and no data. */
class SafeDefaultsIT extends ClusterTest {
  private static final String AUTOSCALER =
      "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %s}, spec:"
          + " {maxReplicas: 5, scaleTargetRef: {apiVersion: %s, kind: %s, name: app}}}";
  private static final String SERVES =
      "{checks: [{name: serves, httpGet: {path: /, port: stand-in}, intervalSeconds: 1,"
          + " failureLimit: 1}]}";

  private static Spec of(Kind kind) {
    return (kind == Kind.STATEFUL_SET ? Spec.statefulSet("app") : Spec.deployment("app"))
        .replicas(2);
  }

  @Test
  void aDeploymentKeepsThePodOfATerminatingClaim() {
    allowClaimsToGo();
    stage.apply(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads}, spec:"
            + " {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
    App web =
        stage.running(
            Spec.deployment("web")
                .replicas(1)
                .spec("strategy: {type: Recreate}")
                .pod("volumes: [{name: uploads, persistentVolumeClaim: {claimName: uploads}}]"));
    stage.kubectl("delete", "pvc", "uploads", "--wait=false").run().orThrow();

    assertThat(web.setImage(NEXT).awaitReason(Reason.PodStuck))
        .contains("PVC uploads is Terminating");

    assertThat(web.setImage(GOOD).awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void aBudgetWithNoAmountHoldsNoRelease() {
    App db = stage.running(Spec.statefulSet("db").replicas(2).gated());
    stage.apply(
        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: empty}, spec:"
            + " {selector: {}}}");

    assertThat(db.setImage(NEXT).awaitReady().fewestReady()).isOne();
    db.awaitEvent("BudgetNeverAllows");
  }

  @ParameterizedTest
  @CsvSource({"STATEFUL_SET, 3", "DEPLOYMENT, 0"})
  void aDeletedChildReturnsWithTheCountThatItHad(Kind kind, int count) {
    App app = stage.running(of(kind).spec("replicas: null"));
    app.patchChild("spec: {replicas: %d}".formatted(count));
    app.await("to count them", () -> app.status().ready().equals(count + "/" + count));
    String old = app.childUid();

    stage.cluster().delete(app.child(), "Background");

    app.await(
        "to return",
        () -> app.findChild().filter(child -> !Meta.of(child).uid().equals(old)).isPresent());
    assertThat(app.child().at("/spec/replicas").asInt()).isEqualTo(count);
  }

  @Test
  void anAutoscalerOfTheResourceGetsTheCountOnceNoOtherScalesTheChild() {
    App app = stage.running(of(Kind.DEPLOYMENT).spec("replicas: null"));
    app.patchChild("spec: {replicas: 2}");
    JsonNode rival = stage.apply(AUTOSCALER.formatted("rival", "apps/v1", "Deployment"));
    stage.apply(AUTOSCALER.formatted("own", Kind.API_VERSION, "ManagedDeployment"));
    assertThat(app.awaitWarning(Warning.Cause.AutoscalerConflict))
        .contains("HorizontalPodAutoscaler rival scales");
    assertThat(app.resource().path("spec").has("replicas")).isFalse();
    app.awaitReady();

    stage.cluster().delete(rival, "Background");

    app.awaitEvent("ReplicasSet");
    assertThat(
            stage
                .cluster()
                .api()
                .send(
                    Request.get(
                        ApiType.resource(Kind.DEPLOYMENT).at(stage.namespace(), "app") + "/scale"))
                .at("/spec/replicas")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void aClosedSetThatOutlivesItsResourceOpensAtRest() {
    App db =
        stage.running(Spec.statefulSet("db").replicas(1).gated().spec("deletionPolicy: Orphan"));

    db.delete("Background");

    db.await("to open", () -> !db.closed());
    assertThat(db.child().at("/spec/updateStrategy/rollingUpdate/partition").asInt()).isZero();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aHeldReleaseStaysHeldWithoutItsResourceUntilAnotherTemplateIsApplied() {
    Spec first = Spec.statefulSet("db").replicas(2);
    App db =
        stage.running(
            first.rollout("steps: [{replicas: 1, approval: true}]").spec("deletionPolicy: Orphan"));
    db.setImage(NEXT).awaitReason(Reason.AwaitingApproval);
    db.delete("Background");
    stage.kubectl("rollout", "restart", "sts/db").run().orThrow();
    db.await("to restart its canary", () -> db.replacedPods().size() == 2);
    assertThat(db.closed()).isTrue();

    stage
        .kubectl("apply", "-f", "-")
        .reading(first.image("app:3").asNative().object().toString())
        .run()
        .orThrow();

    db.await("to roll", () -> db.images().equals(List.of("app:3", "app:3")));
  }

  @ParameterizedTest
  @EnumSource
  void theFirstReleaseAfterAnAdoptionCanBeAborted(Kind kind) {
    stage.running(of(kind).asNative().metadata("annotations: {refloat.dev/adopt: 'true'}"));
    App app = stage.running(of(kind)).setImage(UNPULLABLE);
    app.awaitReason(Reason.PodNotReady);

    Cli.run(stage, "abort", kind.shortName() + "/app").orThrow();

    app.await(
            "to go back",
            () -> app.images().equals(List.of(GOOD, GOOD)) && app.status().availableReplicas() == 2)
        .startAfresh();
    assertThat(app.setImage(GOOD).awaitReady().replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void anAdoptionThatBringsABadReleaseIsRolledBack(Kind kind) {
    stage.running(of(kind).asNative().metadata("annotations: {refloat.dev/adopt: 'true'}"));

    App app =
        stage.apply(
            of(kind)
                .image(UNPULLABLE)
                .spec("{progressDeadlineSeconds: 3, recovery: {autoRollback: true}}"));

    app.awaitReason(Reason.RolledBack);
    app.await("to go back", () -> app.images().equals(List.of(GOOD, GOOD)));
  }

  @ParameterizedTest
  @EnumSource
  void undoTakesNoReadyPodForATemplateThatCannotStart(Kind kind) {
    App app = stage.apply(of(kind).image(UNPULLABLE));
    app.awaitReason(Reason.PodNotReady);
    app.setImage(GOOD).awaitReady().startAfresh();

    Cli.run(stage, "undo", kind.shortName() + "/app").orThrow();

    assertThat(app.awaitReason(Reason.TrialFailed)).contains("cannot pull image", "promote --full");
    assertThat(app.replacedPods()).isEmpty();
  }

  @Test
  void aDeploymentsPodThatFailsItsCheckAfterARevertIsRestarted() {
    App web =
        stage.running(
            Spec.deployment("web")
                .replicas(1)
                .serving()
                .rollout(SERVES)
                .spec("recovery: {autoRollback: true}"));
    web.setImage(SICK).awaitReason(Reason.RolledBack);
    web.await("to be rid of its extra pod", () -> web.images().equals(List.of(GOOD)));
    String suspect = Meta.of(web.all(ApiType.POD).get(0)).name();
    actAs(suspect, SICK);
    stage
        .cluster()
        .api()
        .send(
            Request.strategicPatch(
                ApiType.POD.at(stage.namespace(), suspect) + "/status",
                Yaml.parse(
                    "status: {conditions: [{type: Ready, lastTransitionTime: '%s'}]}"
                        .formatted(Instant.now().truncatedTo(ChronoUnit.SECONDS)))));

    web.setImage(GOOD).awaitReady();

    assertThat(web.replacedPods()).contains(suspect);
  }

  @Test
  void anUpgradeMayDropTheFieldsWithAGoodTemplateInAnotherSpelling() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(1)
                .gated()
                .spec("releaseDigest: a")
                .container("resources: {limits: {cpu: '1'}}"));

    db.edit(
        spec ->
            spec.spec("{rollout: null, releaseDigest: b}")
                .container("resources: {limits: {cpu: 1000m}}"));

    assertThat(db.awaitReady().closed()).isFalse();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void theDeadlineIsLongerForAnExtraPodThatWaitsOutMinReadySeconds() {
    App web =
        stage.running(
            Spec.deployment("web")
                .replicas(1)
                .rollout("steps: [{replicas: 1}]")
                .spec(
                    "{minReadySeconds: 9, progressDeadlineSeconds: 10, recovery: {autoRollback:"
                        + " true}}"));

    web.setImage("app:slow-2")
        .await(
            "to pass its step or go back",
            () ->
                web.events().stream()
                    .anyMatch(event -> event.matches("(StepPassed|TemplateRestored).*")));

    assertThat(web.events()).noneMatch(event -> event.startsWith("TemplateRestored"));
  }

  @Test
  void aDeploymentsOnlyPodThatIsLostWhileItsWayBackCannotStartReturnsAsItWas() {
    App web =
        stage.apply(
            Spec.deployment("web")
                .replicas(1)
                .image(UNPULLABLE)
                .spec("strategy: {type: Recreate}"));
    web.awaitReason(Reason.PodNotReady);
    web.setImage("app:slow-3").awaitReady();
    Cli.run(stage, "undo", "mdeploy/web").orThrow();
    web.awaitReason(Reason.TrialFailed);
    JsonNode lost = web.all(ApiType.POD).get(0);

    stage.kubectl("delete", "pod", Meta.of(lost).name(), "--wait=false").run().orThrow();

    web.await(
        "to have another pod Ready",
        () ->
            web.all(ApiType.POD).stream()
                .map(Pod::of)
                .anyMatch(pod -> pod.ready() && !pod.name().equals(Meta.of(lost).name())));
    assertThat(web.images()).containsOnly("app:slow-3");
  }

  @Test
  void planNamesEachGuardThatAnEditDrops() {
    Spec plain = Spec.statefulSet("db").replicas(0);
    stage.running(
        plain
            .rollout(SERVES)
            .rollout("steps: [{replicas: 1, approval: true}]")
            .spec("recovery: {autoRollback: true}"));

    String said = Cli.reading(plain.gated().object().toString(), stage, "plan", "-f", "-").out();

    assertThat(said)
        .contains(
            "drops the check serves",
            "drops the step (1, approval)",
            "drops spec.recovery.autoRollback")
        .doesNotContain("drops spec.rollout.");
  }

  @Test
  void theCommandThatReleasePrintsRemovesTheGuardsAndKeepsOtherOptions() {
    App db = stage.running(Spec.statefulSet("db").replicas(0));
    db.patchChild("metadata: {annotations: {argocd.argoproj.io/sync-options: Validate=false}}");
    String command =
        Cli.run(stage, "release", "sts/db")
            .orThrow()
            .replaceFirst("(?s).*remove the guards: kubectl ([^\n]*).*", "$1");

    stage.kubectl(command.replace("'", "").split(" ", -1)).run().orThrow();

    assertThat(Meta.of(db.child()).annotations())
        .containsExactly(Map.entry("argocd.argoproj.io/sync-options", "Validate=false"));
  }

  @Test
  void doctorNamesAClaimThatNoLongerGoesWithItsSet() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(2)
                .spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"));
    db.edit(spec -> spec.replicas(1)).awaitReady();
    assertThat(Cli.run(stage, "doctor").exitCode()).isZero();

    db.edit(spec -> spec.policy("Parallel")).awaitReady();

    assertThat(Cli.run(stage, "doctor").out())
        .contains("/data-db-1: ClaimOutlivesSet")
        .doesNotContain("data-db-0");
  }
}
