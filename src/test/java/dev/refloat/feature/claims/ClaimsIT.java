package dev.refloat.feature.claims;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.StandInStorage;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes of claim templates that meet trouble. */
class ClaimsIT extends ClusterTest {
  private static final String SIZE = "/spec/resources/requests/storage";

  @Test
  void growthReachesClaimsLeftByAScaleDownAndToleratesALargerOne() {
    App db = stage.running(statefulSet("db"));
    db.edit(spec -> spec.replicas(2)).awaitReady();
    stage.patch(ApiType.CLAIM, "data-db-0", "spec: {resources: {requests: {storage: 5Gi}}}");

    db.edit(spec -> spec.size("2Gi")).awaitReady();

    assertThat(sizes(db)).containsExactly("5Gi", "2Gi", "2Gi");
    assertAtRest();
  }

  @ParameterizedTest
  @CsvSource({"stalled, read its Events", "offline, restart pod db-0"})
  void capacityThatNeverArrivesIsShownAndBlocksNothing(String storageClass, String advice) {
    App db =
        stage.running(
            statefulSet("db")
                .replicas(1)
                .claim("spec: {storageClassName: %s}".formatted(storageClass)));

    db.edit(spec -> spec.size("2Gi").image(NEXT)).awaitReady();

    db.await("to show the claim", () -> db.status().warnings().toString().contains(advice));
    assertThat(db.status().warnings())
        .singleElement()
        .asString()
        .contains("ClaimGrowing", "data-db-0 has 1Gi of the 2Gi");
    assertThat(db.events()).noneMatch(event -> event.contains("more than its template"));
    assertThat(db.images()).containsExactly(NEXT);
  }

  @Test
  void aClaimThatIsBoundLateGrowsToo() {
    App db =
        stage.running(
            statefulSet("db")
                .replicas(1)
                .claim("metadata: {annotations: {%s: 'true'}}".formatted(StandInStorage.UNBOUND)));
    db.edit(spec -> spec.size("2Gi")).awaitReady();
    assertThat(sizes(db)).containsExactly("1Gi");

    db.edit(spec -> spec.claim("metadata: {annotations: null}"));

    db.await("to grow", () -> sizes(db).equals(List.of("2Gi")));
  }

  @Test
  void aReleaseThatGrewItsStorageAndShippedABadImageRollsBackWhole() {
    App db = stage.running(statefulSet("db"));
    db.edit(spec -> spec.size("2Gi").image(UNPULLABLE)).awaitBroken("db-2").startAfresh();

    db.edit(spec -> spec.size("1Gi").image(GOOD)).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-2");
    assertThat(sizes(db)).containsOnly("2Gi");
    assertThat(db.child().at("/spec/volumeClaimTemplates/0" + SIZE).asText()).isEqualTo("1Gi");
  }

  @Test
  void oneClaimThatCannotGrowKeepsAllClaimsAtTheirSize() {
    stage.apply(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-1, labels: {app:"
            + " db}}, spec: {storageClassName: fixed, accessModes: [ReadWriteOnce], resources:"
            + " {requests: {storage: 1Gi}}}}");
    App db = stage.running(statefulSet("db").replicas(2));

    assertHeld(db, spec -> spec.size("2Gi"), Reason.ClaimRefused, "data-db-1");

    assertThat(sizes(db)).containsOnly("1Gi");
  }

  @Test
  void aQuotaMustHaveRoomForAllClaimsTogether() {
    App db = stage.running(statefulSet("db").replicas(2));
    quota("{persistentvolumeclaims: 3, requests.storage: 3Gi}");

    assertThat(db.edit(spec -> spec.plusClaim("logs")).awaitReason(Reason.ClaimRefused))
        .contains("than quota claims has left");
    assertThat(
            db.edit(spec -> spec.minusClaim("logs").size("2Gi")).awaitReason(Reason.ClaimRefused))
        .contains("more requests.storage");

    assertThat(sizes(db)).containsExactly("1Gi", "1Gi");
  }

  @Test
  void aStaticClaimCanBecomeATemplate() {
    Spec plain = statefulSet("db").replicas(1).minusClaim("data");
    App db =
        stage.running(
            plain.pod("volumes: [{name: store, persistentVolumeClaim: {claimName: data-db-0}}]"));

    db.edit(spec -> spec.pod("volumes: null").plusClaim("data")).awaitReady();

    assertThat(db.pod("db-0").orElseThrow().hasClaimOf("data")).isTrue();
  }

  @Test
  void anAddedClaimThatHasReachedEveryPodNeedsConsentToBeRemoved() {
    App db = stage.running(statefulSet("db").replicas(1));
    db.edit(spec -> spec.plusClaim("logs").image(NEVER_READY))
        .await("to replace its pod", () -> db.images().contains(NEVER_READY));
    db.edit(spec -> spec.spec("{serviceName: other, updateStrategy: {type: OnDelete}}"));
    db.await(
        "to be recreated",
        () ->
            db.findChild()
                .filter(child -> child.at("/spec/serviceName").asText().equals("other"))
                .isPresent());
    actAs("db-0", GOOD);

    db.awaitReady().edit(spec -> spec.minusClaim("logs"));

    assertThat(db.awaitReason(Reason.ClaimRemovalNotAllowed)).contains("logs-db-0");
  }

  @Test
  void podsThatCameWithoutAClaimAreNamedAndALostOneStillReturns() {
    App theirs = stage.running(statefulSet("db").replicas(2).asNative());
    stage.cluster().delete(theirs.child(), "Orphan");

    App db = stage.apply(statefulSet("db").replicas(2).plusClaim("logs"));

    assertThat(db.awaitReason(Reason.PodStuck)).contains("[db-0, db-1]", "lowest first");
    assertThat(db.replacedPods()).isEmpty();
    stage.cluster().delete(stage.find(ApiType.POD, "db-1").orElseThrow(), "Background");
    db.awaitEvent("PodCreated");
  }

  private void quota(String hard) {
    stage.apply(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: claims}, spec: {hard: %s}}"
            .formatted(hard));
    Await.until(
        "the quota",
        () -> stage.find(ApiType.QUOTA, "claims").orElseThrow().path("status").has("used"));
  }

  @Test
  void renamingAClaimTemplateIsHeldWithoutConsent() {
    App db = stage.running(statefulSet("db").replicas(2));

    assertHeld(
        db,
        spec -> spec.minusClaim("data").plusClaim("store"),
        Reason.ClaimRemovalNotAllowed,
        "[data-db-0, data-db-1]");
  }

  @Test
  void addingAClaimTemplateIsHeldUnlessEveryPodCanBeReplaced() {
    App db = stage.running(statefulSet("db").replicas(2));
    assertHeld(
        db, spec -> spec.plusClaim("logs").partition(1), Reason.ImmutableChange, "partition");
    assertHeld(
        db,
        spec -> spec.plusClaim("logs").spec("updateStrategy: {type: OnDelete}"),
        Reason.ImmutableChange,
        "OnDelete");
    JsonNode budget = budget(0);
    assertHeld(db, spec -> spec.plusClaim("logs"), Reason.ImmutableChange, "Allow one disruption");
    stage.cluster().delete(budget, "Background");
    actAs("db-1", Spec.NEVER_READY);
    db.awaitReason(Reason.RollingOut);
    assertThat(db.edit(spec -> spec.plusClaim("logs")).awaitReason(Reason.ImmutableChange))
        .contains("pod db-1");

    actAs("db-1", GOOD);
    assertThat(db.awaitReady().all(ApiType.CLAIM))
        .map(claim -> Meta.of(claim).name())
        .contains("logs-db-0", "logs-db-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void losingAHigherPodWhileAClaimIsAddedDoesNotWedgeTheSet(String policy) {
    App db = stage.running(statefulSet("db").replicas(4).policy(policy));

    db.edit(spec -> spec.plusClaim("logs").image(NEVER_READY))
        .await("to replace its first pod", () -> db.images().contains(NEVER_READY));
    stage.cluster().delete(stage.find(ApiType.POD, "db-3").orElseThrow(), "Background");
    db.await("to lose the pod", () -> db.replacedPods().contains("db-3"));

    // Each new pod is let become Ready in turn.
    db.await(
        "to be Ready",
        () -> {
          db.all(ApiType.POD).stream()
              .map(Pod::of)
              .filter(pod -> !pod.ready() && !pod.meta().deleting())
              .forEach(pod -> actAs(pod.name(), GOOD));
          return db.isReady();
        });

    assertThat(db.replacedPods()).containsExactly("db-0", "db-3", "db-1", "db-2");
    assertThat(db.all(ApiType.POD))
        .map(Pod::of)
        .hasSize(4)
        .allMatch(pod -> pod.claims().contains("logs-" + pod.name()));
    db.awaitEvent("PodCreated");
    assertThat(SharedCluster.get().audit().writesIn(stage.namespace()))
        .as("no claim that exists is sent: a quota would count it")
        .filteredOn(
            write ->
                write.matches("create .*/persistentvolumeclaims.*") && !write.contains("dryRun"))
        .hasSize(1);
    assertNoLeftovers(db);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBadReleaseThatAddsOrRenamesAClaimCanBeRevertedMidWay(boolean renames) {
    Spec original = statefulSet("db").metadata("namespace: " + stage.namespace());
    App db = stage.running(original);
    db.edit(
        spec ->
            (renames ? spec.minusClaim("data").spec("allowClaimRemoval: [data]") : spec)
                .plusClaim("logs")
                .image(CRASHING));
    db.awaitBroken("db-0").startAfresh();

    db.edit(spec -> original).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-0");
    assertThat(db.pod("db-0").orElseThrow().claims()).containsExactly("data-db-0");
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKey(Keys.REPLACING);
  }

  @Test
  void aBrokenPodGetsAnAddedClaimFirst() {
    App db = stage.running(statefulSet("db").policy("Parallel"));
    actAs("db-1", CRASHING);

    db.awaitBroken("db-1").startAfresh().edit(spec -> spec.plusClaim("logs")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-1", "db-0", "db-2");
    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @Test
  void aFixThatArrivesMidWayIsCarriedThrough() {
    App db = stage.running(statefulSet("db"));
    db.edit(spec -> spec.plusClaim("logs").image(CRASHING)).awaitBroken("db-0").startAfresh();

    db.edit(spec -> spec.image(NEXT).size("2Gi")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-0", "db-1", "db-2");
    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @Test
  void aDisruptionBudgetAndAPartitionHoldBackANewService() {
    App db = stage.running(statefulSet("db").partition(2));
    budget(0);

    db.edit(spec -> spec.spec("serviceName: other"));

    db.await(
        "to name the budget",
        () ->
            db.ready()
                .filter(ready -> ready.message().contains("PodDisruptionBudget"))
                .isPresent());
    assertThat(db.replacedPods()).isEmpty();
    budget(1);
    assertThat(db.awaitReady().replacedPods()).containsExactly("db-2");
    assertThat(db.status().warnings())
        .singleElement()
        .asString()
        .contains("PodsOutdated", "[db-0, db-1]");
  }

  private JsonNode budget(int disruptions) {
    JsonNode budget =
        stage.apply(
            "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {maxUnavailable: %d, selector: {matchLabels: {app: db}}}}"
                .formatted(disruptions));
    Await.until(
        "the budget",
        () ->
            stage
                    .cluster()
                    .api()
                    .send(Request.get(Cluster.path(budget)))
                    .at("/status/observedGeneration")
                    .asLong()
                == Meta.of(budget).generation());
    return budget;
  }

  private static List<String> sizes(App app) {
    return app.all(ApiType.CLAIM).stream().map(claim -> claim.at(SIZE).asText()).toList();
  }

  @Test
  void statusNamesAPodWhoseNameIsTaken() {
    App db = stage.running(Spec.statefulSet("db").policy("Parallel"));
    db.edit(spec -> spec.plusClaim("logs").image(Spec.CRASHING)).awaitBroken("db-0");
    stage.patch(ApiType.POD, "db-2", "metadata: {labels: {app: null}}");

    db.await(
        "to say so",
        () -> db.ready().filter(ready -> ready.message().contains("already exists")).isPresent());

    stage.cluster().delete(stage.find(ApiType.POD, "db-2").orElseThrow(), "Background");
    assertThat(db.setImage(Spec.GOOD).awaitReady().images()).hasSize(3);
  }

  @Test
  void claimsThatOutlivedTheirWorkloadGrowAndALargerOneIsNoFault() {
    App first = stage.running(statefulSet("db").replicas(2));
    first.delete("Foreground");
    Await.until("it to go", () -> stage.find(ApiType.resource(Kind.STATEFUL_SET), "db").isEmpty());

    App db = stage.running(statefulSet("db").replicas(1).size("2Gi"));

    db.await(
        "its claims to grow",
        () ->
            db.all(ApiType.CLAIM).stream()
                .allMatch(claim -> Claim.of(claim).capacity().equals("2Gi")));
    assertThat(db.edit(spec -> spec.size("1Gi")).awaitReady().status().warnings()).isEmpty();
  }
}
