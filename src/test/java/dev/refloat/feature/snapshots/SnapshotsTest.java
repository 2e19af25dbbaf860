package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Yaml;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.model.Application;
import dev.refloat.model.Fields;
import dev.refloat.model.SnapshotJudge;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
  private static final Duration TOO_LONG = Duration.ofSeconds(121);

  private World db;
  private SnapshotJudge judge;

  private World start(UnaryOperator<Spec> first) {
    return judged(World.storing(1, spec -> first.apply(spec.snapshots("{}"))));
  }

  private World judged(World world) {
    db = world;
    judge = new SnapshotJudge(db);
    // So that the PVCs are older than any release.
    return db.elapse(Duration.ofMinutes(5)).seconds(1);
  }

  private List<VolumeSnapshot> snapshots() {
    return VolumeSnapshots.read(db.store, "model", "db").all();
  }

  private List<String> held() {
    return db.store.pods().stream()
        .filter(pod -> Fields.hasFinalizer(pod, "snapshot"))
        .map(Fields::name)
        .toList();
  }

  private List<String> warnings() {
    return db.workload().status().warnings().stream().map(Warning::reason).toList();
  }

  private Tracking.Template goodTemplate() {
    return db.workload().status().tracking().wayBack().orElseThrow();
  }

  private void release(String image) {
    assertThat(db.setImage(image).settle()).as(db::message).isTrue();
    db.seconds(1).elapse(Duration.ofMinutes(2)).seconds(1);
  }

  private void failFirstSnapshot() {
    db.snapshots.fails = claim -> claim.startsWith("data");
    db.setImage(Spec.NEXT).seconds(2).elapse(TOO_LONG).seconds(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "rollout: {}",
        "{podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {maxUnavailable: 3}}}"
      })
  void aReleaseSnapshotsEachPvcOnceAndThenRests(String fields) {
    start(spec -> spec.plusClaim("logs").spec(fields));
    assertThat(snapshots()).as("of a first creation").isEmpty();
    Tracking.Template old = goodTemplate();

    release(Spec.NEXT);

    assertThat(judge.snapshotted).isEqualTo(3);
    assertThat(snapshots()).hasSize(6).allMatch(snapshot -> snapshot.meta().owners().isEmpty());
    assertThat(lastOn(snapshots(), "logs-db-1", old).orElseThrow().origin().forRevision())
        .isEqualTo(db.workload().status().updateRevision());
    assertThat(held()).isEmpty();
    assertThat(db.events).noneMatch(event -> event.startsWith("NotSnapshotted"));
    int changes = db.store.changes();
    List<String> reads = new ArrayList<>();
    db.overtaken = request -> !reads.add(request.path());
    assertThat(db.pass().store.changes()).isEqualTo(changes);
    assertThat(reads)
        .noneMatch(path -> path.contains("volumesnapshot") || path.contains("persistentvolumes"));
  }

  @ParameterizedTest
  @CsvSource({
    "absent, standard, 200, there is no VolumeSnapshotClass absent",
    "foreign, standard, 200, VolumeSnapshotClass foreign is for another",
    "'', local, 200, 'has the CSI driver local, and there is no VolumeSnapshotClass for that'",
    "'', standard, 403, the chart's snapshots.enabled",
    "'', standard, 404, the cluster has no CRD for VolumeSnapshot"
  })
  void whatIsMissingHoldsTheReleaseBeforeAnyPodGoes(
      String className, String storageClass, int answer, String words) {
    judged(
        World.onThreeNodes(
            1,
            spec ->
                spec.snapshots("className: '%s'".formatted(className))
                    .claim("spec: {storageClassName: %s}".formatted(storageClass))));
    db.store.snapshotsAnswer = answer;

    db.setImage(Spec.NEXT).rounds(10);

    assertThat(db.reason()).isEqualTo("SnapshotImpossible");
    assertThat(db.message()).contains(words);
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.lose("db-2").seconds(1).images()).containsOnly(Spec.GOOD);
    assertThat(db.edit(spec -> spec.spec("storage: null")).settle()).as(db::message).isTrue();
  }

  @Test
  void aVolumeThatIsNotCsiHoldsThePodsBeforeItToo() {
    start(spec -> spec).patch(db.volumeOf("data-db-0"), "spec: {csi: {driver: null}}");

    assertThat(db.setImage(Spec.NEXT).rounds(10).message())
        .contains("PVC data-db-0 has a volume that no CSI driver serves");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aPolicyThatRefusesSnapshotsCostsNoPod() {
    start(spec -> spec).store.denies = request -> request.path().endsWith("/volumesnapshots");

    assertThat(db.setImage(Spec.NEXT).rounds(10).message())
        .contains("No snapshot can be taken: a policy denies it");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void theStrategyOnDeleteIsRefusedWithoutRollout() {
    start(spec -> spec).edit(spec -> spec.spec("updateStrategy: {type: OnDelete}")).rounds(3);

    assertThat(db.message()).contains("spec.storage.snapshots needs Refloat to replace the pods");
  }

  @Test
  void noSnapshotIsAskedForWhileTheNodeHasTheVolume() {
    judged(World.onThreeNodes(1, spec -> spec.replicas(1).snapshots("{}")));
    String node = ApiType.NODE.at("", db.nodeOf("db-0"));
    db.patch(
        db.store.send(Request.get(node)),
        "status: {volumesInUse: ['kubernetes.io/csi/model^%s']}"
            .formatted(Volumes.folder(db.volumeOf("data-db-0"))));

    assertThat(db.setImage(Spec.NEXT).seconds(30).message())
        .contains("waits for its volumes to be unmounted");
    assertThat(snapshots()).isEmpty();
    assertThat(
            db.patch(db.store.send(Request.get(node)), "status: {volumesInUse: null}")
                .rounds(10)
                .images())
        .containsExactly(Spec.NEXT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "podManagementPolicy: Parallel",
        "replicas: 1",
        "rollout: {steps: [{replicas: 1}]}"
      })
  void aSnapshotThatIsNotCutInTimeIsDeletedAndThePodReturnsAsItWasUntilARetry(String fields) {
    start(spec -> spec.plusClaim("logs").spec(fields));

    failFirstSnapshot();

    assertThat(db.reason()).isEqualTo("SnapshotFailed");
    assertThat(db.message())
        .contains("not cut within 120 s (the driver cannot cut it)")
        .endsWith("kubectl refloat retry -n model msts/db");
    assertThat(db.store.pods()).allMatch(Fields::healthy);
    assertThat(db.images()).containsOnly(Spec.GOOD);
    assertThat(snapshots()).isEmpty();
    assertThat(held()).isEmpty();
    db.snapshots.fails = claim -> false;
    assertThat(db.seconds(5).endings.ended).hasSize(1);
    assertThat(db.edit(spec -> spec.spec("recovery: {retry: again}")).settle())
        .as(db::message)
        .isTrue();
    assertThat(judge.snapshotted).isEqualTo(db.store.pods().size());
    assertThat(Fields.annotated(db.rounds(3).set(), "snapshot-failed")).isFalse();
  }

  @Tag("leader")
  @Test
  void aPodBelowTheLeaderReturnsAsItWasAndTheLeaderStays() {
    start(
        spec ->
            spec.rollout("{leader: {httpGet: {port: 80, path: /leader}}, steps: [{replicas: 2}]}"));
    db.app.leaders.clear();
    db.app.leaders.add("db-2");
    db.snapshots.fails = "data-db-0"::equals;

    db.setImage(Spec.NEXT).seconds(10).elapse(TOO_LONG).seconds(5);

    assertThat(db.reason()).isEqualTo("SnapshotFailed");
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.NEXT, Spec.GOOD);
    assertThat(db.endings.ended).containsExactly("db-1", "db-0");
  }

  @Tag("leader")
  @Test
  void aPodThatHasJustStoppedDoesNotStartOnAReleaseThatIsAborted() {
    start(
        spec ->
            spec.rollout("{leader: {httpGet: {port: 80, path: /leader}}, steps: [{replicas: 1}]}"));
    db.setImage(Spec.NEXT);
    for (int round = 0; round < 40 && db.endings.ended.isEmpty(); round++) {
      db.kubernetes().pass();
    }
    List<String> started = new ArrayList<>();
    db.endings.alsoJudgeCreation = pod -> started.add(Application.image(pod));

    assertThat(db.kubernetes().user.abort()).isTrue();
    db.seconds(3);

    assertThat(started).containsExactly(Spec.GOOD);
  }

  @Test
  void aReseedThatIsAskedForOnceThePodHasStoppedDoesNotCostItsSnapshot() {
    start(spec -> spec).snapshots.timeToCut = Duration.ofSeconds(10);
    assertThat(db.setImage(Spec.NEXT).seconds(2).reason()).isEqualTo("Snapshotting");

    db.user.reseed("db-2");
    db.seconds(2).user.withdraw(Keys.RESEED);

    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(judge.snapshotted).isEqualTo(3);
  }

  @Test
  void aFullPromotionAtAStepSkipsNoSnapshot() {
    start(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    assertThat(db.setImage(Spec.NEXT).seconds(10).reason()).isEqualTo("AwaitingApproval");

    assertThat(db.promote().settle()).as(db::message).isTrue();

    assertThat(snapshots()).hasSize(3);
  }

  @Test
  void aPodWhoseSnapshotIsCutWithTheOperatorDownDoesNotStartOnAReleaseThatIsAborted() {
    start(spec -> spec).snapshots.timeToCut = Duration.ofSeconds(10);
    assertThat(db.setImage(Spec.NEXT).seconds(2).reason()).isEqualTo("Snapshotting");
    List<String> started = new ArrayList<>();
    db.endings.alsoJudgeCreation = pod -> started.add(Application.image(pod));

    assertThat(db.user.abort()).isTrue();
    db.elapse(Duration.ofSeconds(60)).kubernetes().seconds(3);

    assertThat(started).containsExactly(Spec.GOOD);
  }

  @Test
  void aSlowSnapshotIsNotBlamedOnTheNode() {
    start(spec -> spec.spec("progressDeadlineSeconds: 30")).snapshots.timeToCut =
        Duration.ofSeconds(100);

    db.setImage(Spec.NEXT).seconds(2).elapse(Duration.ofSeconds(90)).seconds(1);

    assertThat(db.message()).contains("db-2").doesNotContain("repair or remove the node");
  }

  @Test
  void aRevertNeedsNoSnapshot() {
    start(spec -> spec).snapshots.fails = "data-db-1"::equals;
    db.setImage(Spec.NEXT).seconds(2).elapse(TOO_LONG).seconds(2);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    db.snapshots.fails = claim -> true;

    release(Spec.GOOD);

    assertThat(snapshots()).map(VolumeSnapshot::claim).containsExactly("data-db-2");
  }

  @Test
  void aRollbackTakesNoSnapshotAndOutdatesTheOneThatItsPodHasGoneOnWithout() {
    start(spec -> spec.spec("recovery: {autoRollback: true}"));
    db.setImage(Spec.CRASHING).seconds(2);
    assertThat(lastOn(snapshots(), "data-db-2", goodTemplate())).isPresent();

    db.elapse(Duration.ofMinutes(11)).seconds(5);
    assertThat(snapshots()).singleElement().matches(snapshot -> !snapshot.isOutdated());
    db.elapse(Duration.ofMinutes(1)).seconds(1);

    assertThat(db.images()).containsOnly(Spec.GOOD);
    assertThat(snapshots()).singleElement().matches(VolumeSnapshot::isOutdated);
    assertThat(lastOn(snapshots(), "data-db-2", goodTemplate())).isEmpty();
  }

  @Test
  void anAbortLetsAHeldPodGoAtOnce() {
    start(spec -> spec).snapshots.fails = claim -> true;
    assertThat(db.setImage(Spec.NEXT).seconds(2).reason()).isEqualTo("Snapshotting");

    db.user.abort();

    assertThat(db.seconds(2).store.pods()).allMatch(Fields::healthy);
    assertThat(db.images()).containsOnly(Spec.GOOD);
    assertThat(snapshots()).isEmpty();
  }

  @Tag("resize")
  @Tag("migration")
  @Test
  void aResizeAMoveAScaleDownAndALostPodTakeNone() {
    start(spec -> spec.copying().sized("100m", "64Mi").rollout("inPlace: true"));

    assertThat(db.edit(spec -> spec.sized("200m", "64Mi")).seconds(2).settle())
        .as(db::message)
        .isTrue();
    assertThat(db.edit(spec -> spec.size("1Gi")).settle()).as(db::message).isTrue();
    assertThat(db.edit(spec -> spec.replicas(2)).lose("db-0").settle()).as(db::message).isTrue();

    assertThat(snapshots()).isEmpty();
    assertThat(db.events).noneMatch(event -> event.startsWith("NotSnapshotted"));
  }

  @Tag("migration")
  @Test
  void aReleaseThatComesWithAMoveIsSnapshottedFirst() {
    start(spec -> spec.replicas(2).copying()).snapshots.timeToBeReady = Duration.ofSeconds(30);

    db.edit(spec -> spec.size("1Gi"));
    release(Spec.NEXT);

    assertThat(judge.snapshotted).isEqualTo(2);
    assertThat(db.claim("data-db-0").at("/status/capacity/storage").asText()).isEqualTo("1Gi");
    assertThat(db.events)
        .noneMatch(
            event -> event.startsWith("MigrationUndone") || event.startsWith("MigrationHeld"));
  }

  @Test
  void aReleaseThatComesWithARecreateCanStillReturnAPodAsItWas() {
    start(spec -> spec).snapshots.fails = claim -> true;

    db.edit(spec -> spec.policy("Parallel").image(Spec.NEXT))
        .seconds(15)
        .elapse(TOO_LONG)
        .seconds(2);

    assertThat(db.reason()).isEqualTo("SnapshotFailed");
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.GOOD);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSetAtZeroWakesOnItsOldTemplateAndIsThenSnapshotted(boolean inOneEdit) {
    assertThat(start(spec -> spec).edit(spec -> spec.replicas(0)).settle())
        .as(db::message)
        .isTrue();
    db.setImage(Spec.NEXT).seconds(inOneEdit ? 0 : 2).edit(spec -> spec.replicas(3));

    release(Spec.NEXT);

    assertThat(snapshots()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPodThatEndsDuringARecreateIsSnapshottedOrReturnsAsItWas(boolean driverFails) {
    start(spec -> spec).snapshots.fails = claim -> driverFails;
    db.store.timeToStop = Duration.ofSeconds(5);

    db.setImage(Spec.NEXT)
        .seconds(1)
        .edit(spec -> spec.policy("Parallel"))
        .seconds(40)
        .elapse(TOO_LONG)
        .seconds(10);

    assertThat(db.store.pods()).as(db::message).hasSize(3).allMatch(Fields::healthy);
    assertThat(db.images()).containsOnly(driverFails ? Spec.GOOD : Spec.NEXT);
    assertThat(snapshots()).hasSize(driverFails ? 0 : 3);
  }

  @Test
  void statusNamesAPodThatAScaleUpBringsOnTheReleaseWithAnOldPvc() {
    assertThat(start(spec -> spec.policy("Parallel")).edit(spec -> spec.replicas(2)).settle())
        .isTrue();

    db.setImage(Spec.NEVER_READY).seconds(2).edit(spec -> spec.replicas(3)).seconds(2);

    assertThat(db.workload().status().warnings())
        .singleElement()
        .extracting(Warning::message)
        .asString()
        .startsWith("The pods [db-2] ");
  }

  @Test
  void thePartitionForOnePodBringsNoOtherBackOlder() {
    start(spec -> spec.policy("Parallel").replicas(4).maxUnavailable(2));
    db.snapshots.timeToBeReady = Duration.ofDays(1);
    db.setImage("app:overtaken").seconds(2).lose("db-0").seconds(2);
    db.snapshots.fails = claim -> true;

    db.setImage(Spec.NEXT)
        .seconds(2)
        .lose("db-0")
        .lose("db-1")
        .seconds(2)
        .elapse(TOO_LONG)
        .seconds(5);

    assertThat(db.store.pods()).hasSize(4).allMatch(Fields::healthy);
    assertThat(db.images()).containsExactly(Spec.NEXT, Spec.GOOD, Spec.GOOD, Spec.NEXT);
  }

  @Test
  void anOldPodThatIsLostWhileAnotherIsReplacedIsSnapshottedToo() {
    start(spec -> spec.policy("Parallel")).snapshots.timeToCut = Duration.ofSeconds(10);
    db.setImage(Spec.NEXT).seconds(2).lose("db-0");

    assertThat(db.settle()).as(db::message).isTrue();

    assertThat(snapshots())
        .map(VolumeSnapshot::claim)
        .contains("data-db-0", "data-db-1", "data-db-2");
  }

  @Test
  void noPodIsHeldWhileTheReleaseStandsStill() {
    start(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"))
        .setImage(Spec.NEXT)
        .seconds(2);

    db.elapse(Duration.ofMinutes(2)).seconds(1);

    assertThat(db.reason()).isEqualTo("AwaitingApproval");
    assertThat(held()).isEmpty();
    assertThat(db.lose("db-0").kubernetes().kubernetes().images())
        .containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
  }

  @Test
  void aBrokenOldPodIsSnapshottedBeforeItsCure() {
    start(spec -> spec.replicas(1)).actAs("db-0", Spec.CRASHING);

    release(Spec.NEXT);

    assertThat(judge.snapshotted).isEqualTo(1);
  }

  @Test
  void aPodOfAnOvertakenReleaseNeverReturnsOlderAndStatusSaysThatItHasNoSnapshot() {
    start(spec -> spec).setImage(Spec.CRASHING).seconds(2);

    failFirstSnapshot();

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.reason()).isEqualTo("SnapshotFailed");
    assertThat(warnings()).contains("NotSnapshotted");
  }

  @Test
  void aHeldPodSaysHowToFreeItAndItsSnapshotThenCountsForNothing() {
    start(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]")).snapshots.timeToCut =
        Duration.ofSeconds(10);
    ObjectNode pod = db.setImage(Spec.NEXT).seconds(2).store.get(ApiType.POD, "db-2").orElseThrow();
    assertThat(pod.at("/metadata/annotations").path("refloat.dev/snapshot").asText())
        .contains("kubectl -n model patch pod db-2");

    judge.excuse("db-2");
    db.patch(pod, "metadata: {finalizers: null}")
        .kubernetes()
        .kubernetes()
        .elapse(Duration.ofSeconds(10))
        .kubernetes();

    assertThat(db.store.pods()).hasSize(3).allMatch(Fields::healthy);
    db.seconds(2);
    assertThat(lastOn(snapshots(), "data-db-2", goodTemplate())).isEmpty();
    assertThat(warnings()).contains("NotSnapshotted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pause", "brake", "field", "resource", "namespace", "scale-down"})
  void nothingLeavesAPodHeld(String change) {
    start(spec -> spec).snapshots.timeToCut = Duration.ofSeconds(10);
    String uid =
        Fields.uid(db.setImage(Spec.NEXT).seconds(2).store.get(ApiType.POD, "db-2").orElseThrow());
    db.endings.alsoJudgeCreation = pod -> {};

    switch (change) {
      case "pause" -> db.edit(spec -> spec.paused(true));
      case "brake" -> db.edit(spec -> spec.suspended(true));
      case "field" -> db.edit(spec -> spec.spec("storage: null"));
      case "resource" -> db.user.deleteResource();
      case "namespace" -> db.deleteNamespace();
      default -> db.edit(spec -> spec.replicas(2));
    }

    assertThat(db.seconds(12).store.pods()).noneMatch(pod -> Fields.uid(pod).equals(uid));
  }

  @Test
  void theLastReleasesSnapshotsStayAndNoneGoesWithTheResource() {
    start(spec -> spec.replicas(2));
    List<String> revisions = new ArrayList<>();
    for (String image : List.of("app:a", "app:b", "app:c")) {
      release(image);
      revisions.add(db.workload().status().updateRevision());
    }

    db.user.deleteResource();
    db.seconds(2);

    assertThat(snapshots())
        .map(snapshot -> snapshot.origin().forRevision())
        .containsExactly(revisions.get(1), revisions.get(1), revisions.get(2), revisions.get(2));
  }

  @Test
  void theSnapshotOfTheLastGoodTemplateOutlastsReleasesThatFail() {
    start(spec -> spec.replicas(1).snapshots("keep: 1"));
    for (int attempt = 0; attempt < 4; attempt++) {
      String label = "metadata: {annotations: {attempt: '%d'}}".formatted(attempt);
      db.edit(spec -> spec.image(Spec.CRASHING).at("/spec/template", label))
          .seconds(2)
          .elapse(Duration.ofMinutes(3))
          .seconds(2);
    }

    assertThat(snapshots()).map(snapshot -> snapshot.origin().number()).containsExactly(1L, 4L);
    assertThat(lastOn(snapshots(), "data-db-0", goodTemplate())).contains(snapshots().get(0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOperatorThatIsKilledAfterEachWriteLosesNothing(boolean driverFails) {
    start(spec -> spec.plusClaim("logs")).snapshots.fails =
        claim -> driverFails && claim.equals("logs-db-1");
    db.losesReply =
        request ->
            !request.method().equals("GET")
                && !request.query().containsKey("dryRun")
                && !request.path().endsWith("/events");

    db.setImage(Spec.NEXT);
    for (int round = 0; round < 100; round++) {
      db.pass().kubernetes().elapse(Duration.ofSeconds(4));
      db.watches.restart();
    }

    assertThat(db.store.pods()).hasSize(3).allMatch(Fields::healthy);
    assertThat(db.reason()).isEqualTo(driverFails ? "SnapshotFailed" : "RolledOut");
    assertThat(judge.snapshotted).isEqualTo(driverFails ? 1 : 3);
    assertThat(snapshots()).hasSize(2 * judge.snapshotted);
  }

  /** The PVC's newest snapshot from that template, if it is whole and up to date. */
  private static Optional<VolumeSnapshot> lastOn(
      List<VolumeSnapshot> all, String claim, Tracking.Template template) {
    return all.stream()
        .filter(snapshot -> snapshot.claim().equals(claim) && snapshot.isFrom(template))
        .max(VolumeSnapshot.OLDEST_FIRST)
        .filter(
            snapshot ->
                snapshot.isCut()
                    && !snapshot.meta().deleting()
                    && !snapshot.isOutdated()
                    && !snapshot.isPending());
  }

  @Test
  void aSetThatIsDeletedInTheForegroundWaitsForNoHeldPod() {
    start(spec -> spec);
    db.snapshots.timeToCut = Duration.ofMinutes(1);
    db.setImage(Spec.NEXT).seconds(2);
    assertThat(held()).isNotEmpty();

    db.patchSet(
            "metadata: {deletionTimestamp: '%s', finalizers: [foregroundDeletion]}"
                .formatted(db.store.now))
        .pass()
        .pass();

    assertThat(held()).isEmpty();
  }

  @Test
  void aVolumeThatNoNodeReportsIsCutOnlyOnceLinuxHasWrittenItBack() {
    start(spec -> spec.replicas(1));
    db.store.put(
        Yaml.parse(
            "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: model}, spec:"
                + " {attachRequired: false}}"));

    assertThat(db.setImage(Spec.NEXT).seconds(30).message())
        .contains("waits for its volumes to be unmounted");
    assertThat(snapshots()).isEmpty();
    assertThat(db.seconds(20).images()).containsExactly(Spec.NEXT);
    assertThat(snapshots()).hasSize(1);
  }

  @Test
  void aRollbackForAMissingClassGoesOnNamingIt() {
    start(
        spec ->
            spec.snapshots("className: absent")
                .spec("{progressDeadlineSeconds: 30, recovery: {autoRollback: true}}"));

    assertThat(db.setImage(Spec.NEXT).seconds(45).reason()).isEqualTo("RolledBack");

    assertThat(db.message()).containsOnlyOnce("there is no VolumeSnapshotClass absent");
    assertThat(db.endings.ended).isEmpty();
  }
}
