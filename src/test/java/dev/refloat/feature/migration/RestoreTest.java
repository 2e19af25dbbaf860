package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.refloat.api.Keys;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.DataJudge;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rollback that brings back the data. {@link DataJudge} judges what each pod starts on. */
@Tag("snapshots")
class RestoreTest {
  private static final String AUTOMATIC =
      "{storage: {snapshots: {restoreOnRollback: true}}, progressDeadlineSeconds: 30, recovery:"
          + " {autoRollback: true}}";

  private static World db(UnaryOperator<Spec> more) {
    return World.storing(1, spec -> more.apply(spec.spec("storage: {snapshots: {}}")));
  }

  private static World restore(World db) {
    assertThat(db.user.abortAndRestore()).isTrue();
    return db;
  }

  /** The revert ends the rollback, so that the resource can be Ready. */
  private static void assertRestored(World db, String... pods) {
    assertThat(db.seconds(20).images()).as(db.message()).containsOnly(Spec.GOOD);
    assertThat(db.store.pods()).as(db.message()).allMatch(Fields::healthy);
    ReseedTest.assertKept(
        db.setImage(Spec.GOOD),
        Stream.of(pods).map(pod -> "restore " + pod).toArray(String[]::new));
  }

  /** The pods db-2 and db-1 are Ready on converted data, and the release waits for an approval. */
  private static World halfWay(String policy) {
    World db = db(spec -> spec.policy(policy).rollout("steps: [{replicas: 2, approval: true}]"));
    assertThat(db.setImage(DataJudge.CONVERTS).seconds(20).reason()).isEqualTo("AwaitingApproval");
    return db;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void abortRestoresThePodThatTheReleaseReachedAndNoOther(int replicas) {
    World db =
        db(spec -> spec.replicas(replicas)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);

    assertRestored(restore(db), "db-" + (replicas - 1));
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
    assertThat(db.endings.ended).containsOnly("db-" + (replicas - 1)).hasSize(2);
  }

  @Tag("steps")
  @ParameterizedTest
  @CsvSource({"OrderedReady, db-1", "OrderedReady, db-2", "Parallel, db-1"})
  void aPodThatIsLostBeforeItsTurnDoesNotStartTheOldTemplateOnConvertedData(
      String policy, String lost) {
    World db = restore(halfWay(policy));
    MigrationTest.until(db.edit(spec -> spec.paused(true)), "PUT statefulsets/db").seconds(2);

    assertThat(db.lose(lost).seconds(10).volumes.judge.drops).containsExactly("restore " + lost);

    assertRestored(
        db.edit(spec -> spec.paused(false)), lost, lost.equals("db-1") ? "db-2" : "db-1");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Tag("steps")
  @Test
  void aPodThatIsTerminatingWhenTheCommandComesIsRestoredToo() {
    World db = halfWay("Parallel");
    db.store.timeToStop = Duration.ofSeconds(3);

    restore(db.lose("db-1")).seconds(20);

    assertThat(db.volumes.judge.drops).containsExactlyInAnyOrder("restore db-1", "restore db-2");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Tag("steps")
  @Test
  void aPodThatIsMissingBehindABrokenOneIsRestoredBeforeItCanReturn() {
    World db =
        halfWay("OrderedReady")
            .actAs("db-1", DataJudge.CONVERTS_AND_CRASHES)
            .seconds(1)
            .lose("db-2")
            .seconds(2);

    assertRestored(restore(db), "db-1", "db-2");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Tag("steps")
  @Test
  void aPvcThatAScaleDownHasLeftIsRestoredToo() {
    World db = halfWay("OrderedReady").edit(spec -> spec.replicas(2).paused(true)).seconds(3);

    restore(db)
        .seconds(3)
        .edit(spec -> spec.paused(false))
        .seconds(20)
        .edit(spec -> spec.replicas(3));

    assertRestored(db, "db-1", "db-2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterARollbackOntoConvertedDataStatusNamesTheCommandAndThatWorks(boolean automatic) {
    World db =
        db(
            spec ->
                spec.spec(
                    "{progressDeadlineSeconds: 30, recovery: {autoRollback: %s}}"
                        .formatted(automatic)));
    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);
    assertThat(automatic || db.user.abort()).isTrue();

    assertThat(db.seconds(40).message())
        .endsWith("kubectl refloat abort --restore --force -n model msts/db");
    assertThat(db.volumes.judge.startsOnConvertedData).containsExactly("db-2");

    assertRestored(restore(db), "db-2");
  }

  @Test
  void afterASecondTryOnConvertedDataTheFirstSnapshotIsRestored() {
    World db = db(spec -> spec.replicas(1)).elapse(Duration.ofMinutes(2));
    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10).user.abort();
    db.seconds(10).edit(spec -> spec.container("env: [{name: TRY, value: again}]")).seconds(70);
    assertThat(db.snapshots.all()).hasSize(2);

    restore(db).seconds(20);

    assertThat(db.volumes.dataOf("data-db-0")).doesNotContain("converted");
  }

  @Test
  void undoRestoresAllPodsOfAReleaseThatHadFinished() {
    World db = db(spec -> spec);
    assertThat(db.setImage(DataJudge.CONVERTS).seconds(20).settle()).isTrue();
    UnaryOperator<Spec> edit = db.user.undoAndRestore(db.spec(), Spec.GOOD);
    assertThat(db.seconds(3).volumes.judge.drops).as("before the edit").isEmpty();

    assertRestored(db.edit(edit), "db-2", "db-1", "db-0");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Test
  void anUndoThatWasCutShortRestoresNothingAtALaterRevert() {
    World db = db(spec -> spec.replicas(1));
    assertThat(db.setImage(Spec.NEXT).seconds(10).settle()).isTrue();
    assertThat(db.user.undoAndRestore(db.spec(), Spec.GOOD)).isNotNull();

    assertRestored(db.setImage(Spec.GOOD));
  }

  @Test
  void aSnapshotThatIsMissingNotReadyOrOfAnotherPvcIsRefused() {
    World db = db(spec -> spec.replicas(2));
    db.snapshots.timeToBeReady = Duration.ofSeconds(20);
    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(5);
    assertThatThrownBy(db.user::abortAndRestore).hasMessageContaining("is not ready to use");

    db.seconds(20).user.reseed("db-1");
    db.seconds(5);
    assertThatThrownBy(db.user::abortAndRestore).hasMessageContaining("is of another PVC");

    db.snapshots.all().forEach(db.store::remove);
    assertThatThrownBy(db.user::abortAndRestore)
        .hasMessageContaining("PVC data-db-1 has no VolumeSnapshot");
    assertThat(Fields.annotated(db.set(), "restore")).isFalse();
  }

  @Test
  void aVolumeThatNeverComesCostsNoPodAndTheRestoreCanBeWithdrawn() {
    World db = db(spec -> spec.replicas(1).spec("progressDeadlineSeconds: 30"));
    assertThat(db.setImage(Spec.NEXT).seconds(10).settle()).isTrue();
    db.volumes.slow = true;
    db.endings.ended.clear();

    assertThat(db.edit(db.user.undoAndRestore(db.spec(), Spec.GOOD)).seconds(40).reason())
        .isEqualTo("RestoreHeld");
    assertThat(db.message())
        .contains("has yet to get its volume", "annotate sts db refloat.dev/restore-");
    assertThat(db.endings.ended).isEmpty();

    db.user.withdraw(Keys.RESTORE);
    assertRestored(db);
  }

  @Test
  void aSnapshotThatARestoreNeedsIsNotPruned() {
    World db = db(spec -> spec.replicas(1));
    assertThat(db.setImage(Spec.NEXT).seconds(10).settle()).isTrue();
    assertThat(db.setImage("app:3").seconds(10).settle()).isTrue();
    db.edit(db.user.undoAndRestore(db.spec(), Spec.GOOD));

    db.edit(spec -> spec.paused(true).spec("storage: {snapshots: {keep: 1}}")).seconds(5);

    assertRestored(db.edit(spec -> spec.paused(false)), "db-0");
  }

  @Test
  void aRetryEndsARestoreThatHasNotBegun() {
    World db = db(spec -> spec.replicas(1)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);
    restore(db.edit(spec -> spec.paused(true))).seconds(3);

    db.edit(spec -> spec.paused(false).image(DataJudge.CONVERTS)).seconds(10);

    ReseedTest.assertKept(db);
  }

  @Test
  void theNewVolumeIsMadeInTheZoneOfThePod() {
    World db =
        World.onThreeNodes(
            1,
            spec ->
                spec.replicas(1)
                    .spec("storage: {snapshots: {}}")
                    .claim("spec: {storageClassName: zonal}"));
    String node = db.nodeOf("db-0");

    assertRestored(restore(db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10)), "db-0");
    assertThat(db.nodeOf("db-0")).startsWith(node.substring(0, 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noHoldOutlivesTheResourceOrTheNamespace(boolean namespace) {
    World db = db(spec -> spec.replicas(1)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);
    restore(db.edit(spec -> spec.paused(true))).seconds(3);
    assertThat(db.store.pods()).allMatch(pod -> Fields.hasFinalizer(pod, "restore"));

    if (namespace) {
      db.deleteNamespace();
    } else {
      db.user.deleteResource();
    }

    assertThat(db.rounds(10).store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "restore"));
  }

  @Test
  void anOperatorThatDiesAfterEachWriteLosesNoVolume() {
    World db =
        db(spec -> spec.plusClaim("logs").deletingClaims())
            .setImage(DataJudge.CONVERTS_AND_CRASHES)
            .seconds(10);

    assertRestored(ReseedTest.killedAfterEachWrite(restore(db)), "db-2");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"deadline", "abort", "revert"})
  void restoreOnRollbackRestoresAPodThatWasNeverReady(String how) {
    World db =
        db(spec -> spec.spec(AUTOMATIC)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);

    switch (how) {
      case "abort" -> db.user.abort();
      case "revert" -> db.setImage(Spec.GOOD);
      default -> db.seconds(30);
    }

    assertRestored(db, "db-2");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Test
  void restoreOnRollbackLeavesAPodThatWasReadyForAMomentWhileNobodyLooked() {
    World db =
        db(spec -> spec.spec(AUTOMATIC)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);

    db.actAs("db-2", DataJudge.CONVERTS).kubernetes().actAs("db-2", DataJudge.CONVERTS_AND_CRASHES);

    assertOnlyAdvised(db);
  }

  @Test
  void restoreOnRollbackLeavesAPodThatIsNotTheFirstSinceTheSnapshot() {
    World db =
        db(spec -> spec.spec(AUTOMATIC)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);

    assertOnlyAdvised(db.lose("db-2"));
  }

  @Test
  void restoreOnRollbackLeavesAPodThatCameWhileTheOperatorWasDown() {
    World db = db(spec -> spec.spec(AUTOMATIC)).setImage(DataJudge.CONVERTS_AND_CRASHES);
    String old = Fields.uid(db.store.get(ApiType.POD, "db-2").orElseThrow());
    while (db.store
        .get(ApiType.POD, "db-2")
        .filter(
            pod ->
                Fields.uid(pod).equals(old)
                    && (!Fields.deleting(pod) || Fields.hasFinalizer(pod, "snapshot")))
        .isPresent()) {
      db.kubernetes().pass();
    }

    db.kubernetes().kubernetes().elapse(Duration.ofSeconds(10));

    assertOnlyAdvised(db);
  }

  private static void assertOnlyAdvised(World db) {
    assertThat(db.seconds(45).reason()).isEqualTo("RolledBack");
    assertThat(db.volumes.judge.drops).isEmpty();
    assertThat(db.message()).contains("abort --restore");
  }

  @Test
  void aSetThatIsDeletedInTheForegroundWaitsForNoPodToBeRestored() {
    World db = restore(halfWay("Parallel")).pass().pass().pass();
    assertThat(db.store.pods()).anyMatch(pod -> Fields.hasFinalizer(pod, "restore"));

    db.patchSet(
        "metadata: {deletionTimestamp: '%s', finalizers: [foregroundDeletion]}"
            .formatted(db.store.now));
    for (int passes = 0; passes < 10; passes++) {
      db.pass();
    }

    assertThat(db.store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "restore"));
  }

  @Test
  void aPvcThatTheReleaseAddedIsLeftAndTheOthersAreRestored() {
    World db = db(spec -> spec.replicas(1));
    db.edit(spec -> spec.image(DataJudge.CONVERTS_AND_CRASHES).plusClaim("wal")).seconds(40);
    assertThat(db.workload().status().warnings())
        .noneMatch(warning -> warning.reason().equals("NotSnapshotted"));

    assertThat(restore(db).seconds(30).images()).containsExactly(Spec.GOOD);

    assertThat(db.store.pods()).as(db.message()).allMatch(Fields::healthy);
    assertThat(db.volumes.judge.drops).containsExactly("restore db-0");
  }

  @Test
  void releaseWaitsForARestoreThatAPauseHoldsAndTakesNoPod() {
    World db = halfWay("Parallel").edit(spec -> spec.paused(true)).seconds(1);
    restore(db).seconds(3).endings.ended.clear();

    db.user.release(() -> db.seconds(1));

    assertThat(db.endings.ended).isEmpty();
    assertThat(Fields.annotated(db.set(), "suspend")).isFalse();
  }

  @Test
  void aPodThatWorkedUnseenAfterARollbackIsRestoredToItsLaterSnapshot() {
    World db = db(spec -> spec.replicas(1)).setImage(Spec.CRASHING).seconds(10);
    assertThat(db.user.abort()).isTrue();
    for (int round = 0; round < 300 && !db.images().equals(List.of(Spec.GOOD)); round++) {
      db.pass().elapse(Duration.ofSeconds(1)).kubernetes();
    }
    for (int round = 0; round < 10; round++) {
      db.elapse(Duration.ofSeconds(10)).kubernetes();
    }
    assertThat(db.store.pods()).allMatch(Fields::healthy);

    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);
    List<VolumeSnapshot> snapshots = VolumeSnapshots.read(db.store, "model", "db").all();
    assertThat(snapshots).hasSize(2);

    assertThat(restore(db).set().at("/metadata/annotations").path(Keys.RESTORE).asText())
        .contains(snapshots.get(1).name());
  }

  @Test
  void aPodThatGoesBeforeItsFirstCrashOnConvertedDataDoesNotCostItsFirstSnapshot() {
    World db = db(spec -> spec.replicas(1).snapshots("keep: 1")).elapse(Duration.ofMinutes(2));
    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10).user.abort();
    String first = Fields.name(db.seconds(10).snapshots.all().get(0));
    db.actAs("db-0", DataJudge.CONVERTS).seconds(1);

    db.edit(spec -> spec.container("env: [{name: TRY, value: again}]")).seconds(60);

    assertThat(db.snapshots.all()).hasSize(2).extracting(Fields::name).contains(first);
  }

  /** With no readiness probe, a pod is Ready in each turn of its crash loop. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPodThatIsReadyBetweenItsCrashesOnConvertedDataKeepsItsFirstSnapshot(boolean seen) {
    World db = db(spec -> spec.replicas(1).snapshots("keep: 1")).elapse(Duration.ofMinutes(2));
    db.setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10).user.abort();
    String pod = Fields.uid(db.seconds(10).store.pods().get(0));
    db.patch(
        db.store.pods().get(0),
        "status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '%s'}]}"
            .formatted(db.store.now));
    db.seconds(seen ? 3 : 0).actAs("db-0", Spec.GOOD);
    String crashes = db.store.pods().get(0).at("/status/containerStatuses").toString();

    db.edit(spec -> spec.container("env: [{name: TRY, value: again}]"));
    for (int round = 0; round < 150; round++) {
      // Unlike the model's, a real kubelet still shows the crashes of a pod that has ended.
      db.kubernetes().store.pods().stream()
          .filter(each -> Fields.uid(each).equals(pod))
          .forEach(ended -> db.patch(ended, "status: {containerStatuses: %s}".formatted(crashes)));
      db.pass().elapse(Duration.ofSeconds(1));
    }
    assertThat(db.snapshots.all()).hasSize(2);

    assertThat(restore(db).seconds(20).volumes.dataOf("data-db-0")).doesNotContain("converted");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withoutTheRightsForARestoreNoPodIsHeldOrGetsTheOldTemplate(boolean ofVolumes) {
    World db = db(spec -> spec.replicas(1));
    assertThat(db.setImage(DataJudge.CONVERTS).seconds(20).settle()).isTrue();
    db.edit(db.user.undoAndRestore(db.spec(), Spec.GOOD)).store.volumesForbidden = ofVolumes;
    db.store.snapshotsAnswer = ofVolumes ? 200 : 403;
    db.watches.restart();

    assertThat(db.seconds(3).reason()).isEqualTo("RestoreHeld");
    assertThat(db.message()).contains("snapshots.enabled");
    assertThat(db.store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "restore"));
    assertThat(db.lose("db-0").seconds(3).images()).containsExactly(DataJudge.CONVERTS);

    db.store.volumesForbidden = false;
    db.store.snapshotsAnswer = 200;
    assertRestored(db, "db-0");
    assertThat(db.volumes.judge.startsOnConvertedData).isEmpty();
  }

  @Test
  void theEventsOfARestoreTellOfNoMove() {
    World db = db(spec -> spec.replicas(1)).setImage(DataJudge.CONVERTS_AND_CRASHES).seconds(10);

    assertRestored(restore(db), "db-0");

    assertThat(db.events.toString())
        .contains("RestoreStarted", "RestoreFinished")
        .doesNotContain("Migration");
  }
}
