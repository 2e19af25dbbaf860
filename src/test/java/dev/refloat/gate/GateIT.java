package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.KilledRollout;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate against the real controllers. What it decides is tested on the model. */
class GateIT extends ClusterTest {
  private static final Spec DB = Spec.statefulSet("db");
  private static final String OVER_DB = ", selector: {matchLabels: {app: db}}";

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void aGatedRolloutEndsRightWhateverWriteItsOperatorDiesAfter(String policy) {
    KilledRollout.play(stage, operator, policy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void aCalmRolloutCostsOneWriteAndKubectlFollowsIt(String policy) {
    App db = stage.running(DB.policy(policy));
    stage.budget("db", "maxUnavailable: 1" + OVER_DB);
    operator.dieAfterWrites(Integer.MAX_VALUE);

    db.setImage("app:slow-1").await("to be written", () -> !operator.writes().isEmpty());
    stage.kubectl("rollout", "status", "sts/db", "--timeout=80s").run().orThrow();

    assertThat(db.images()).containsOnly("app:slow-1");
    assertThat(db.awaitReady().status().rollout()).isNull();
    assertThat(operator.writes()).containsExactly("PUT statefulsets");
  }

  @Test
  void aLowerFirstOrdinalLiftsNoPodOverTheClosedPartition() {
    App db = stage.running(DB.replicas(2).spec("ordinals: {start: 1}").gated());
    db.edit(spec -> spec.image(Spec.NEXT).paused(true)).awaitBlock("NotPaused");

    db.edit(spec -> spec.replicas(3).spec("ordinals: {start: 0}"));
    db.await("to have three pods", () -> db.status().availableReplicas() == 3);

    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aClaimThatIsTerminatingKeepsItsPodWhateverItsLabels() {
    allowClaimsToGo();
    App db = stage.running(DB.replicas(2));
    stage.patch(ApiType.CLAIM, "data-db-1", "metadata: {labels: null}");
    stage.cluster().delete(stage.find(ApiType.CLAIM, "data-db-1").orElseThrow(), "Background");

    Cli plan =
        Cli.reading(
            db.spec().image(Spec.NEXT).object().toString(), stage, "plan", "-f", "-", "-o", "json");
    String message = db.setImage(Spec.NEXT).awaitBlock("ClaimSurvives");

    assertThat(plan.json().at("/items/0/blockedBy/rule").asText()).isEqualTo("ClaimSurvives");
    assertThat(message).contains("data-db-1", "Retain");
    assertThat(
            Cli.run(stage, "status", "msts/db", "-o", "json")
                .json()
                .at("/items/0/rollout/blockedBy/pod")
                .asText())
        .isEqualTo("db-1");
    assertThat(Cli.run(stage, "release", "msts/db"))
        .satisfies(
            refused -> {
              assertThat(refused.exitCode()).isEqualTo(1);
              assertThat(refused.out() + refused.err()).contains("data-db-1");
            });
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void releaseSeesATerminatingClaimBehindThePodThatIsHeld() {
    allowClaimsToGo();
    App db = stage.running(DB.replicas(2));
    db.edit(spec -> spec.paused(true).image(Spec.NEXT)).awaitBlock("NotPaused");
    operator.close();
    stage.cluster().delete(stage.find(ApiType.CLAIM, "data-db-0").orElseThrow(), "Background");

    Cli refused = Cli.run(stage, "release", "msts/db");

    assertThat(refused.out() + refused.err()).contains("data-db-0");
    assertThat(db.closed()).isTrue();
  }

  @Test
  void aFixReachesAPodThatTheOldTemplateCanNoLongerCreate() {
    JsonNode account = stage.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: old}}");
    App db = stage.running(DB.policy("Parallel").pod("serviceAccountName: old"));
    stage.cluster().delete(account, "Background");
    Await.until(
        "the server to refuse that account",
        () ->
            !stage
                .kubectl(
                    "run",
                    "probe",
                    "--image=x",
                    "--dry-run=server",
                    "--overrides={\"spec\":{\"serviceAccountName\":\"old\"}}")
                .run()
                .succeeded());
    stage.cluster().delete(stage.find(ApiType.POD, "db-1").orElseThrow(), "Background");
    db.awaitReason(Reason.PodNotReady);

    db.edit(spec -> spec.pod("serviceAccountName: null")).awaitReady();

    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @Test
  void aNeighbourWithNoPodDoesNotMakeABudgetOneThatNeverAllows() {
    App db = stage.running(DB.replicas(1));
    stage.apply(Spec.statefulSet("peer").replicas(1).pod("serviceAccountName: absent").asNative());
    stage.budget(
        "both",
        "minAvailable: 1, selector: {matchExpressions: [{key: app, operator: In, values: [db,"
            + " peer]}]}");

    db.setImage(Spec.NEXT).awaitBlock("BudgetAllows");

    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aRestartOfTheChildWaitsForResume() {
    App db = stage.running(DB.replicas(2).gated());
    assertThat(Cli.run(stage, "pause", "msts/db").orThrow()).contains("paused");

    stage.kubectl("rollout", "restart", "sts/db").run().orThrow();

    assertThat(db.awaitBlock("NotPaused")).contains("kubectl refloat resume");
    assertThat(db.replacedPods()).isEmpty();
    Cli.run(stage, "resume", "msts/db").orThrow();
    assertThat(db.awaitReady().replacedPods()).containsExactly("db-1", "db-0");
  }

  @Test
  void aPausedDeploymentKeepsItsPodsAndStillScales() {
    App web = stage.running(Spec.deployment("web").replicas(1));
    Cli.run(stage, "pause", "mdeploy/web").orThrow();

    web.edit(spec -> spec.image(Spec.NEXT).replicas(2)).awaitBlock("NotPaused");

    assertThat(web.await("to scale", () -> web.images().size() == 2).images())
        .containsOnly(Spec.GOOD);
    Cli.run(stage, "resume", "mdeploy/web").orThrow();
    assertThat(web.awaitReady().child().at("/spec/paused").asBoolean()).isFalse();
  }

  @Test
  void aDeploymentIsNotResumedOnATemplateThatAHeldEditWithdraws() {
    App web = stage.running(Spec.deployment("web").replicas(1));
    web.edit(spec -> spec.image(Spec.NEXT).paused(true)).awaitBlock("NotPaused");

    web.edit(spec -> spec.image(Spec.GOOD).paused(false).spec("priorityClassName: hihg"))
        .awaitReason(Reason.PodRefused);
    assertThat(web.closed()).isTrue();

    assertThat(web.edit(spec -> spec.spec("priorityClassName: null")).awaitReady().replacedPods())
        .isEmpty();
  }

  @Test
  void aSharedBudgetHoldsUntilItIsPromotedPast() {
    App db = stage.running(DB.replicas(2));
    stage.running(Spec.statefulSet("peer").replicas(1).asNative());
    stage.budget(
        "both",
        "minAvailable: 2, selector: {matchExpressions: [{key: app, operator: In, values: [db,"
            + " peer]}]}");
    actAs("peer-0", Spec.CRASHING);
    Await.until(
        "the peer to be down",
        () -> !Pod.of(stage.find(ApiType.POD, "peer-0").orElseThrow()).ready());

    assertThat(db.setImage(Spec.NEXT).awaitBlock("BudgetAllows"))
        .contains("PodDisruptionBudget both");
    assertThat(db.replacedPods()).isEmpty();
    assertThat(Cli.run(stage, "promote", "msts/db").exitCode()).isEqualTo(1);
    Cli.run(stage, "promote", "--full", "msts/db").orThrow();

    assertThat(db.awaitReady().fewestReady()).isEqualTo(1);
    actAs("peer-0", Spec.GOOD);
    db.await("to open", () -> !db.closed());
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKeys(Keys.GATE, Keys.PROMOTED);
  }

  @ParameterizedTest
  @CsvSource({"1, 2, several PodDisruptionBudgets", "0, , never allows"})
  void podsThatTheServerWouldNeverEvictGoOneAtATime(int first, Integer second, String why) {
    App db = stage.running(DB.policy("Parallel").maxUnavailable(3).gated());
    stage.budget("first", "maxUnavailable: " + first + OVER_DB);
    if (second != null) {
      stage.budget("second", "maxUnavailable: " + second + OVER_DB);
    }

    db.setImage(Spec.NEXT).awaitReady();

    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(db.awaitEvent("PodDeleted")).contains(why);
  }

  @Test
  void aRevertOnAParallelSetMendsTheBrokenPodFirst() {
    App db = stage.running(DB.policy("Parallel").partition(1)).setImage(Spec.NEXT).awaitReady();
    actAs("db-1", Spec.CRASHING);

    db.awaitBroken("db-1").startAfresh().setImage(Spec.GOOD).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-1", "db-2");
    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aScaleDownGetsPastBrokenPodsAndTheirClaimsFollowThePolicy(boolean deletes) {
    allowClaimsToGo();
    App db = stage.running(deletes ? DB.deletingClaims() : DB);
    actAs("db-1", Spec.CRASHING);
    actAs("db-2", Spec.CRASHING);

    db.awaitBroken("db-1").awaitBroken("db-2").edit(spec -> spec.replicas(1)).awaitReady();

    db.await(
        "to have the claims that its policy keeps",
        () -> db.all(ApiType.CLAIM).size() == (deletes ? 1 : 3));
    assertThat(stage.witness().lostClaims()).doesNotContain("data-db-0");
  }

  @Test
  void doctorFindsAChildLeftClosedAndReleaseOpensIt() {
    App left = stage.running(DB.replicas(1).partition(1).gated().spec("deletionPolicy: Orphan"));
    App owned =
        stage.running(
            Spec.statefulSet("owned").replicas(1).spec("updateStrategy: {type: OnDelete}").gated());
    left.delete("Background");

    assertThat(Cli.run(stage, "doctor").out())
        .contains("/db: LeftClosed", "kubectl refloat release");
    Cli.run(stage, "release", "statefulset/db", "msts/owned").orThrow();

    assertThat(left.child().at("/spec/updateStrategy"))
        .isEqualTo(Yaml.parse("{type: RollingUpdate, rollingUpdate: {partition: 1}}"));
    assertThat(owned.child().at("/spec/updateStrategy")).isEqualTo(Yaml.parse("type: OnDelete"));
    assertThat(left.child().path("metadata").toString() + owned.child().path("metadata"))
        .doesNotContain("refloat");
    assertThat(Cli.run(stage, "doctor").exitCode()).isZero();
  }

  @Test
  void aBudgetThatAFinishedJobKeepsFromBeingCountedHoldsNoRollout() {
    App db = stage.running(Spec.statefulSet("db").replicas(2).gated());
    stage.budget("db", "maxUnavailable: 1, selector: {matchLabels: {app: db}}");
    String job =
        Meta.of(
                stage.apply(
                    "{apiVersion: batch/v1, kind: Job, metadata: {name: backup}, spec: {template:"
                        + " {spec: {restartPolicy: Never, containers: [{name: app, image:"
                        + " 'app:1'}]}}}}"))
            .uid();
    stage.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata:
          name: backup
          labels: {app: db}
          ownerReferences: [{apiVersion: batch/v1, kind: Job, name: backup, uid: %s, controller: true}]
        spec: {containers: [{name: app, image: "app:done"}]}
        """
            .formatted(job));
    db.await(
        "to have a finished neighbour",
        () -> Pod.finished(stage.find(ApiType.POD, "backup").orElseThrow()));
    db.await(
        "to have a budget that is not counted",
        () -> stage.find(ApiType.BUDGET, "db").orElseThrow().toString().contains("SyncFailed"));

    assertThat(db.setImage(Spec.NEXT).awaitReady().replacedPods()).containsExactly("db-1", "db-0");
  }
}
