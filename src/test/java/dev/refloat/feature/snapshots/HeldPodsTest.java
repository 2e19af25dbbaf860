package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.model.Application;
import dev.refloat.model.Fields;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A stopped pod is held until its snapshot is cut, and no longer. */
class HeldPodsTest extends SnapshotScenario {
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
  void aPodWhoseSnapshotIsCutWithTheOperatorDownDoesNotStartOnAReleaseThatIsAborted() {
    start(spec -> spec).snapshots.timeToCut = Duration.ofSeconds(10);
    assertThat(db.setImage(Spec.NEXT).seconds(2).reason()).isEqualTo("Snapshotting");
    List<String> started = new ArrayList<>();
    db.endings.alsoJudgeCreation = pod -> started.add(Application.image(pod));

    assertThat(db.user.abort()).isTrue();
    db.elapse(Duration.ofSeconds(60)).kubernetes().seconds(3);

    assertThat(started).containsExactly(Spec.GOOD);
  }

  @Tag("migration")
  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void aPodWhoseReseedIsWithdrawnAsItStopsGetsNoReleaseWithoutASnapshot(String policy) {
    start(spec -> spec.copying().policy(policy)).store.timeToStop = Duration.ofSeconds(5);
    db.setImage(Spec.NEXT).seconds(2).edit(spec -> spec.paused(true)).seconds(10);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    // app:3 replaces NEXT, so db-2 can no longer return on NEXT.
    db.user.reseed("db-2");
    db.edit(spec -> spec.image("app:3").paused(false)).seconds(3);
    assertThat(Fields.hasFinalizer(db.store.pods().get(2), "migration")).isTrue();

    db.user.withdraw(Keys.RESEED);

    assertThat(db.seconds(60).images()).containsOnly("app:3");
    assertThat(db.volumes.judge.drops).isEmpty();
    assertThat(judge.snapshotted).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"db-0, 5", "db-0, 120", "db-2, 5", "db-2, 120"})
  void aPodThatIsLostInARecreateIsSnapshottedForAReleaseThatCameMeanwhile(String pod, int seconds) {
    start(spec -> spec).holdGap(spec -> spec).operatorDown(Duration.ofSeconds(seconds));

    db.setImage(Spec.NEXT).lose(pod).endGap();

    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(snapshots()).hasSize(3);
  }

  @Test
  void aSlowSnapshotIsNotBlamedOnTheNode() {
    start(spec -> spec.spec("progressDeadlineSeconds: 30")).snapshots.timeToCut =
        Duration.ofSeconds(100);

    db.setImage(Spec.NEXT).seconds(2).elapse(Duration.ofSeconds(90)).seconds(1);

    assertThat(db.message()).contains("db-2").doesNotContain("repair or remove the node");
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
}
