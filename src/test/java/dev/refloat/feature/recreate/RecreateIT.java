package dev.refloat.feature.recreate;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.Immutables;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecreateIT extends ClusterTest {
  private static final ApiType[] PRECIOUS = {ApiType.POD, ApiType.CLAIM, ApiType.REVISION};

  @Test
  void fiftyChangesOfThePodManagementPolicyInARowLoseNothing() {
    App db = stage.running(statefulSet("db").deletingClaims());
    List<String> before = db.identities(PRECIOUS);

    // And one more, so that the end differs from the start.
    for (int flip = 0; flip < 51; flip++) {
      String policy = flip % 2 == 0 ? "Parallel" : "OrderedReady";
      db.edit(spec -> spec.policy(policy));
    }

    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
    assertThat(Children.deletesClaims(db.child())).isTrue();
    assertNoLeftovers(db);
  }

  /**
   * Only quick successive recreates provoke the garbage collector's race. Unguarded, a run of four
   * nearly always loses a pod.
   */
  @Test
  void recreatesBackToBackLoseNothing() {
    App db = stage.running(statefulSet("db").deletingClaims());
    List<String> before = db.identities(PRECIOUS);

    for (int flip = 0; flip < 16; flip++) {
      String policy = flip % 2 == 0 ? "Parallel" : "OrderedReady";
      db.edit(spec -> spec.policy(policy))
          .await("to be " + policy, () -> policy(db).equals(policy));
    }

    assertThat(db.awaitReady().identities(PRECIOUS)).isEqualTo(before);
    assertThat(db.fewestReady()).isEqualTo(3);
    assertNoLeftovers(db);
    assertAtRest();
  }

  @Test
  void anUnhealthySetThatOwnsItsClaimsCanBeMadeParallel() {
    App db = stage.apply(statefulSet("db").image(NEVER_READY).deletingClaims());
    db.await("to have a pod and its claim", () -> db.identities(PRECIOUS).size() == 3);
    List<String> before = db.identities(PRECIOUS);

    db.edit(spec -> spec.policy("Parallel"));

    db.await("to start all pods", () -> db.images().size() == 3 && db.record().isEmpty());
    assertThat(db.identities(PRECIOUS)).containsAll(before);
  }

  @Test
  void whatOthersAddedSurvivesUpdatesAndRecreates() {
    App db = stage.running(statefulSet("db").replicas(1));
    stage.kubectl("rollout", "restart", "statefulset/db").run().orThrow();
    stage.kubectl("set", "env", "statefulset/db", "RELOADED=1").run().orThrow();
    db.await("to be restarted", () -> db.all(ApiType.POD).toString().contains("RELOADED"))
        .awaitReason(Reason.RolledOut);
    JsonNode template = db.child().at("/spec/template");
    db.startAfresh();

    db.edit(spec -> spec.policy("Parallel").metadata("labels: {tier: data}")).awaitReady();

    assertThat(db.child().at("/spec/template")).isEqualTo(template);
    assertThat(db.replacedPods()).isEmpty();
    db.edit(spec -> spec.container("env: [{name: OURS, value: x}]")).awaitReady();
    assertThat(db.child().at("/spec/template").toString())
        .contains("restartedAt", "RELOADED", "OURS");
  }

  @Test
  void switchingToParallelWarnsOfARolloutThatMovesOn() {
    App db = stage.running(statefulSet("db"));
    actAs("db-0", NEVER_READY);
    db.awaitReason(Reason.RollingOut);
    db.setImage(NEXT).awaitReason(Reason.RollingOut);

    db.edit(spec -> spec.policy("Parallel"));

    assertThat(db.awaitEvent("RolloutResumes")).contains("may take healthy pods down");
  }

  @Test
  void theRevisionInForceSurvivesForAPartitionThatIsSetLater() {
    App db = stage.running(statefulSet("db"));
    String good = db.status().currentRevision();
    db.setImage(CRASHING).awaitBroken("db-2");

    db.edit(spec -> spec.policy("Parallel")).awaitEvent("RecreateFinished");

    db.awaitReason(Reason.PodNotReady);
    assertThat(db.status().currentRevision()).isEqualTo(good);
    assertThat(db.images()).containsExactly(GOOD, GOOD, CRASHING);
  }

  @Test
  void aSetWithAFinalizerIsNotDeleted() {
    App db = stage.running(statefulSet("db").replicas(1));
    db.patchChild("metadata: {finalizers: [example.com/protect]}");

    assertThat(db.edit(spec -> spec.policy("Parallel")).awaitReason(Reason.ChildProtected))
        .contains("example.com/protect");

    assertThat(Meta.of(db.child()).deleting()).isFalse();
    db.patchChild("metadata: {finalizers: null}");
    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
  }

  @Test
  void replicasFollowWhileARecreateMayNotGuardThePods() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1).deletingClaims());
    AtomicBoolean forbidden = new AtomicBoolean(true);
    closing(
        new Policy(
            stage,
            "pods",
            review -> {
              if (review.operation().equals("UPDATE") && review.byRefloat() && forbidden.get()) {
                throw new Policy.Denial("hands off");
              }
            }));
    assertThat(db.edit(spec -> spec.policy("Parallel")).awaitReason(Reason.WriteRefused))
        .contains("hands off");

    db.edit(spec -> spec.replicas(2)).await("to scale", () -> db.images().size() == 2);

    forbidden.set(false);
    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aRecreateWaitsForAScaleDown() {
    App db = stage.running(statefulSet("db").replicas(2));
    String before = db.childUid();
    actAs("db-1", "linger");
    db.edit(spec -> spec.replicas(1)).awaitReason(Reason.RollingOut);

    db.edit(spec -> spec.policy("Parallel"));

    assertThat(db.awaitReason(Reason.Recreating))
        .contains("once its scale-down has removed pod db-1");
    assertThat(db.childUid()).isEqualTo(before);
    actAs("db-1", GOOD);
    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
  }

  @Test
  void aFullQuotaOfStatefulSetsDoesNotHoldARecreate() {
    App db = stage.running(statefulSet("db").replicas(1));
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: sets}, spec: {hard:"
            + " {count/statefulsets.apps: 1}}}");
    db.await(
        "the quota",
        () ->
            stage
                .find(ApiType.QUOTA, "sets")
                .orElseThrow()
                .at("/status/used")
                .toString()
                .contains("\"1\""));

    db.edit(spec -> spec.policy("Parallel")).awaitReady();

    assertThat(policy(db)).isEqualTo("Parallel");
    assertThat(db.replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPolicyThatMutatesTheChildCausesNoLoop(boolean differentlyEachTime) throws Exception {
    AtomicInteger stamp = new AtomicInteger();
    closing(
        new Policy(
            stage,
            "statefulsets",
            review -> {
              if (!review.object().isEmpty()) {
                review
                    .object()
                    .withObject("/metadata/labels")
                    .put("tier", "stamp-" + (differentlyEachTime ? stamp.incrementAndGet() : 0));
                ObjectNode pod = review.object().withObject("/spec/template/spec");
                ObjectNode app = pod.withObject("/containers/0");
                app.put(
                    "image", app.path("image").asText().replaceAll("(-pinned)?$", "") + "-pinned");
                if (pod.path("containers").size() == 1) {
                  pod.withArrayProperty("containers")
                      .addObject()
                      .put("name", "proxy")
                      .put("image", "proxy:1");
                }
              }
            }));
    App db =
        stage.running(
            statefulSet("db").replicas(2).deletingClaims().metadata("labels: {tier: data}"));
    List<String> before = db.identities(PRECIOUS);

    db.edit(spec -> spec.policy("Parallel")).awaitReady();

    assertThat(db.images()).containsOnly("app:1-pinned");
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
    assertThat(Children.deletesClaims(db.child())).isTrue();
    assertAtRest();
    assertThat(db.events()).filteredOn(event -> event.startsWith("ChildOrphaned")).hasSize(1);
  }

  @Test
  void aReplacementThatWouldBeRefusedIsHeldBeforeAnythingIsDeleted() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1));
    String before = db.childUid();
    AtomicBoolean forbidden = new AtomicBoolean(true);
    closing(new Policy(stage, "statefulsets", review -> denyParallel(review, forbidden.get())));

    db.edit(spec -> spec.policy("Parallel"));

    assertThat(db.awaitReason(Reason.SpecRefused)).contains("no Parallel here");
    assertThat(db.childUid()).isEqualTo(before);
    forbidden.set(false);
    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
  }

  @Test
  void aReplacementRefusedAfterAllBringsTheOldChildBackOnce() throws Exception {
    App db = stage.running(statefulSet("db").deletingClaims());
    List<String> before = db.identities(PRECIOUS);
    AtomicBoolean forbidden = new AtomicBoolean(true);
    closing(
        new Policy(
            stage,
            "statefulsets",
            review -> denyParallel(review, forbidden.get() && !review.dryRun())));

    db.edit(spec -> spec.policy("Parallel")).awaitEvent("RecreateFinished");

    db.awaitReason(Reason.ReplacementRefused);
    db.awaitControllers();
    operator.awaitPasses();
    assertThat(db.awaitReason(Reason.ReplacementRefused))
        .contains("no Parallel here", "The old one was put back");
    assertThat(policy(db)).isEqualTo("OrderedReady");
    assertThat(db.events()).filteredOn(event -> event.startsWith("ChildOrphaned")).hasSize(1);
    assertNoLeftovers(db);

    forbidden.set(false);
    Cli.run(stage, "retry", "msts/db").orThrow();
    assertThat(policy(db.awaitReady())).isEqualTo("Parallel");
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
  }

  @Test
  void whereTheSetMayNotBeDeletedRecoveryReplacesThePod() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1));
    db.setImage(CRASHING).awaitBroken("db-0");
    closing(
        new Policy(
            stage,
            "statefulsets",
            review -> {
              if (review.operation().equals("DELETE")) {
                throw new Policy.Denial("sets are protected");
              }
            }));

    db.setImage(GOOD).awaitReady();

    assertThat(db.awaitEvent("StuckPodDeleted")).contains("the server would refuse that");
  }

  private static void denyParallel(Policy.Review review, boolean inForce) {
    if (inForce && Immutables.policy(review.object().path("spec")).equals("Parallel")) {
      throw new Policy.Denial("no Parallel here");
    }
  }

  private static String policy(App app) {
    return app.findChild().map(child -> Immutables.policy(child.path("spec"))).orElse("");
  }
}
