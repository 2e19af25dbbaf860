package dev.refloat.feature.recreate;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What others do while a recreate has no child. */
class GapIT extends ClusterTest {
  private static final ApiType[] PRECIOUS = {ApiType.POD, ApiType.CLAIM};
  private static final String TIER =
      "{selector: {matchLabels: {tier: a}}, template: {metadata: {labels: {tier: a}}}}";
  private static final Spec DB = Spec.statefulSet("db").replicas(2).spec(TIER);
  private static final Spec WEB =
      Spec.deployment("web")
          .replicas(2)
          .spec(
              "{selector: {matchLabels: {tier: a, zone: a}}, template: {metadata: {labels: {tier:"
                  + " a, zone: a}}}}");

  @ParameterizedTest
  @CsvSource({
    "STATEFUL_SET, ReplicaSet",
    "STATEFUL_SET, DaemonSet",
    "STATEFUL_SET, StatefulSet",
    "DEPLOYMENT, Deployment"
  })
  void aNeighbourWithAWiderSelectorAdoptsNothingDuringARecreate(Kind kind, String neighbour) {
    App app = stage.running(kind == Kind.STATEFUL_SET ? DB : WEB);
    List<String> before = app.identities(PRECIOUS);
    openGap(app, GapIT::recreating);

    JsonNode other = neighbourOf(app, neighbour);
    Await.until(
        "its controller to look",
        () ->
            stage
                    .cluster()
                    .api()
                    .send(Request.get(Cluster.path(other)))
                    .at("/status/observedGeneration")
                    .asInt()
                > 0);
    operator.restart();

    assertThat(app.awaitReady().identities(PRECIOUS)).isEqualTo(before);
    assertThat(app.status().currentRevision()).isEqualTo(app.status().updateRevision());
    assertThat(app.replacedPods()).isEmpty();
    assertThat(operator.writes())
        .as("no fight over the revision")
        .filteredOn("PATCH controllerrevisions"::equals)
        .hasSizeLessThan(6);
  }

  @Test
  void aScaleDownThatIsWithdrawnCostsNoPodOrClaim() {
    App db = stage.running(DB.deletingClaims());
    List<String> before = db.identities(PRECIOUS);
    openGap(db, spec -> recreating(spec).replicas(1).image(NEXT));

    db.edit(spec -> DB.deletingClaims().metadata("namespace: " + stage.namespace()));
    operator.restart();

    assertThat(db.awaitReady().identities(PRECIOUS)).isEqualTo(before);
    assertNoLeftovers(db);
  }

  @Test
  void aDeploymentsScaleDownAndTemplateThatAreWithdrawnInTheGapCostNoPod() {
    App web = stage.running(WEB);
    openGap(web, spec -> recreating(spec).replicas(1).image(NEXT));

    web.edit(spec -> spec.replicas(2).image(GOOD));
    operator.restart();

    assertThat(web.awaitReady().replacedPods()).isEmpty();
    assertThat(web.all(ApiType.REPLICA_SET)).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void anEditThatCuresARefusedReplacementIsTakenUpAtOnce(Kind kind) throws Exception {
    App app = stage.running(kind == Kind.STATEFUL_SET ? DB : WEB);
    closing(
        new Policy(
            stage,
            ApiType.child(kind).plural(),
            review -> {
              if (review.operation().equals("CREATE")
                  && !review.dryRun()
                  && !review.object().at("/metadata/labels").has("team")) {
                throw new Policy.Denial("it needs a team");
              }
            }));
    assertThat(app.edit(GapIT::recreating).awaitReason(Reason.ReplacementRefused))
        .contains("it needs a team");

    app.edit(spec -> spec.metadata("labels: {team: a}")).awaitReady();

    assertThat(app.replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void lostPodsReturnOnTheTemplatesThatTheyHad(String policy) {
    App db = stage.running(DB.replicas(3).policy(policy).partition(2)).setImage(NEXT).awaitReady();
    openGap(db, spec -> spec.size("2Gi"));

    Stream.of("db-0", "db-2")
        .forEach(
            pod ->
                stage.cluster().delete(stage.find(ApiType.POD, pod).orElseThrow(), "Background"));
    db.await("to lose them", () -> db.images().size() == 1).startAfresh();
    operator.restart();

    assertThat(db.awaitReady().images()).containsExactly(GOOD, GOOD, NEXT);
    assertThat(db.replacedPods()).as("none came on another template first").isEmpty();
  }

  @Test
  void aQuotaThatKeepsTheGapOpenIsNamedUntilItIsRaised() {
    App db = stage.running(DB);
    openGap(db, GapIT::recreating);
    String quota =
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: sets}, spec: {hard:"
            + " {count/statefulsets.apps: '%d'}}}";
    stage.apply(quota.formatted(0));
    Await.until(
        "the quota's status",
        () -> stage.find(ApiType.QUOTA, "sets").orElseThrow().at("/status/used").size() > 0);
    operator.restart();

    assertThat(db.awaitReason(Reason.ReplacementRefused))
        .contains("exceeded quota: sets", "Raise the quota");

    stage.apply(quota.formatted(1));
    assertThat(db.awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void aSharedBudgetGivesNoSlackToADrainOrToAnotherRollout() {
    App db = stage.running(DB);
    App peer = stage.running(Spec.statefulSet("peer").replicas(2).spec(TIER));
    stage.budget("both", "maxUnavailable: 1, selector: {matchLabels: {tier: a}}");
    actAs("db-0", Spec.CRASHING);
    db.awaitBroken("db-0");
    // The operator goes on serving the peer.
    operator.beforeEachRequest(
        request -> {
          if (request.method().equals("POST")
              && request.path().endsWith("/statefulsets")
              && !request.query().containsKey("dryRun")) {
            throw new ApiException(503, "", "not now");
          }
        });
    db.edit(GapIT::recreating).await("to be in the gap", () -> db.findChild().isEmpty());

    peer.setImage(NEXT).awaitBlock("BudgetAllows");

    Request drain = Request.evict(Meta.of(stage.find(ApiType.POD, "peer-1").orElseThrow()));
    assertThatThrownBy(() -> stage.cluster().api().send(drain))
        .hasMessageContaining("disruption budget");
    assertThat(peer.replacedPods()).isEmpty();

    actAs("db-0", GOOD);
    operator.beforeEachRequest(request -> {});
    assertThat(peer.awaitReady().images()).containsOnly(NEXT);
    assertThat(operator.writes()).doesNotContain("DELETE pods");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void anEditThatIsWithdrawnBeforeTheNewChildHasItsPodsCostsNoPodOrClaim(Kind kind) {
    App app =
        stage.running(kind == Kind.STATEFUL_SET ? DB.deletingClaims() : WEB.spec("paused: false"));
    List<String> before = app.identities(PRECIOUS);
    openGap(app, spec -> recreating(spec).replicas(1).image(NEXT));
    operator.startForWrites(1);
    app.await("to have a child", () -> operator.dead() && app.findChild().isPresent());

    app.edit(spec -> spec.replicas(2).image(GOOD));
    operator.restart();

    assertThat(app.awaitReady().identities(PRECIOUS)).isEqualTo(before);
  }

  @Test
  void aScaleDownStillTakesTheHighestPodFirst() {
    App db = stage.running(DB.replicas(4));

    db.edit(spec -> spec.size("2Gi").replicas(1)).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-3", "db-2", "db-1");
  }

  @Test
  void aStrangerOfTheChildsNameGetsNoPod() {
    App db = stage.running(DB);
    openGap(db, GapIT::recreating);
    App stranger = stage.apply(DB.asNative().replicas(0));
    operator.restart();

    assertThat(db.awaitReason(Reason.NameTaken)).contains("Somebody else");
    stranger.delete("Orphan");

    assertThat(db.awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void aResourceThatIsReplacedInTheGapGetsTheChildAsItWas() {
    Spec kept = DB.deletingClaims().spec("deletionPolicy: Orphan");
    App db = stage.running(kept);
    List<String> before = db.identities(PRECIOUS);
    openGap(db, spec -> recreating(spec).replicas(1));

    db.delete("Background");
    App successor = stage.apply(kept);
    operator.restart();

    assertThat(successor.awaitReady().identities(PRECIOUS)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"StatefulSet", "DaemonSet"})
  void aSetThatAdoptsTheRevisionsDoesNotCostACanaryItsPartition(String neighbour) {
    App db = stage.running(DB.partition(1)).setImage(NEXT).awaitReady();
    String inForce = db.status().currentRevision();
    openGap(db, GapIT::recreating);
    neighbourOf(db, neighbour);
    db.await(
        "to lose its revisions",
        () ->
            stage
                .find(ApiType.REVISION, inForce)
                .flatMap(revision -> Meta.of(revision).controller())
                .isPresent());

    operator.restart();

    assertThat(db.awaitReady().lose("db-0").images()).containsExactly(GOOD, NEXT);
  }

  /** It selects the app's pods too, and wants none. */
  private JsonNode neighbourOf(App app, String kind) {
    return stage.apply(
        """
        apiVersion: apps/v1
        kind: %1$s
        metadata: {name: other}
        spec:
          %2$s
          selector: {matchLabels: {app: %3$s}}
          template:
            metadata: {labels: {app: %3$s}}
            spec: {nodeSelector: {absent: node}, containers: [{name: app, image: "app:1"}]}
        """
            .formatted(kind, kind.equals("DaemonSet") ? "" : "replicas: 0", app.name()));
  }

  private static Spec recreating(Spec spec) {
    return spec.kind() == Kind.STATEFUL_SET
        ? spec.policy("Parallel")
        : spec.spec("selector: {matchLabels: {zone: null}}");
  }

  /** The operator stops at its delete of the child. */
  private void openGap(App app, UnaryOperator<Spec> edit) {
    String delete = "DELETE " + ApiType.child(app.spec().kind()).plural();
    operator.afterEachWrite(
        () -> {
          if (operator.writes().contains(delete)) {
            operator.dieAfterWrites(0);
            operator.afterEachWrite(() -> {});
          }
        });
    app.edit(edit).await("to be in the gap", () -> operator.dead() && app.findChild().isEmpty());
    operator.close();
  }
}
