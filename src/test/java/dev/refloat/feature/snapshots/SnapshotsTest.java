package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.UserCommands;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which PVCs get a snapshot, and which snapshots are kept. */
class SnapshotsTest extends SnapshotScenario {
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

  @ParameterizedTest
  @ValueSource(strings = {"{}", "rollout: {}"})
  void anUndoToATemplateThatWasNeverGoodIsSnapshottedLikeARelease(String fields) {
    start(spec -> spec.replicas(1).spec(fields)).setImage(Spec.CRASHING).seconds(5);

    db.edit(spec -> UserCommands.undo(spec, Spec.NEXT));

    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(judge.snapshotted).isEqualTo(2);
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
}
