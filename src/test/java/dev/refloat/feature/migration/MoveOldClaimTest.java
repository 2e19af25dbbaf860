package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.ofClass;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the old claim and its volume mean for a move, and what of them carries over. */
class MoveOldClaimTest {
  private static World guard(World db, String claim, boolean guarded) {
    return db.patch(
        db.claim(claim),
        "metadata: {finalizers: %s}".formatted(guarded ? "[example.com/keep]" : "null"));
  }

  private static String policy(World db, String claim) {
    return db.volumeOf(claim).at("/spec/persistentVolumeReclaimPolicy").asText();
  }

  @Test
  void anothersFinalizerHoldsTheMoveBeforeThePodGoes() {
    World db = guard(db(spec -> spec.replicas(1)), "data-db-0", true);

    assertThat(db.edit(MigrationTest::shrink).seconds(10).reason()).isEqualTo("MigrationHeld");

    assertThat(db.message()).contains("example.com/keep");
    assertThat(db.endings.ended).isEmpty();
    assertAtRest(guard(db, "data-db-0", false), 1);
  }

  @Test
  void aVolumeThatIsBeingDeletedHoldsTheMoveBeforeThePodGoes() {
    World db = db(spec -> spec.replicas(1));
    db.store.delete(Cluster.path(db.volumeOf("data-db-0")), false);

    assertThat(db.edit(MigrationTest::shrink).seconds(10).message()).contains("is being deleted");

    assertThat(db.endings.ended).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"finalizer", "volume", "policy"})
  void troubleWithTheOldClaimAfterAnyWriteLetsThePodReturn(String trouble) {
    for (int writes = 8; writes < 32; writes++) {
      World db = World.storing(writes, spec -> spec.copying().replicas(1).plusClaim("logs"));
      String volume = db.volumes.of("logs-db-0");
      db.edit(
          spec ->
              spec.size("1Gi")
                  .at("/spec/volumeClaimTemplates/1", "spec: {storageClassName: other}"));
      MigrationTest.afterWrites(db, writes);
      if (trouble.equals("volume")) {
        db.store.delete(Cluster.path(db.store.volume(volume).orElseThrow()), false);
      } else if (trouble.equals("policy")) {
        db.store.denies =
            request -> request.method().equals("DELETE") && request.path().endsWith("/logs-db-0");
      } else if (db.store
          .get(ApiType.CLAIM, "logs-db-0")
          .filter(claim -> !Fields.deleting(claim))
          .isPresent()) {
        guard(db, "logs-db-0", true);
      }

      assertThat(db.seconds(40).store.pods())
          .as("after %s: %s", db.writes, db.message())
          .singleElement()
          .matches(Fields::healthy);
      assertThat(db.endings.ended).as("after %s", db.writes).hasSizeLessThan(2);
      assertThat(db.reason()).as(db.message()).isIn("RolledOut", "MigrationHeld");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"finalizer", "first copy", "final copy"})
  void aHeldMoveKeepsNoLaterReleaseWaitingAndThatPassesItsSteps(String cause) {
    World db = db(spec -> spec.rollout("{steps: [{replicas: 1, approval: true}]}"));
    guard(db, "data-db-2", cause.equals("finalizer"));
    db.volumes.firstCopyEnds = cause.equals("first copy") ? 90 : 0;
    db.volumes.finalCopyEnds = cause.equals("final copy") ? 93 : 0;
    assertThat(db.edit(MigrationTest::shrink).seconds(20).reason()).isEqualTo("MigrationHeld");

    assertThat(db.setImage(Spec.NEXT).seconds(20).reason())
        .as(db.message())
        .isEqualTo("AwaitingApproval");
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);

    assertThat(db.approve().seconds(20).images()).containsOnly(Spec.NEXT);
    assertThat(db.reason()).isEqualTo("MigrationHeld");
    db.volumes.firstCopyEnds = 0;
    db.volumes.finalCopyEnds = 0;
    assertAtRest(
        guard(db, "data-db-2", false)
            .edit(spec -> spec.spec("{rollout: null, recovery: {retry: again}}")),
        3);
  }

  @Test
  void aBadReleaseThatOvertakesAHeldMoveIsRolledBack() {
    World db =
        guard(
            db(spec -> spec.spec("{progressDeadlineSeconds: 30, recovery: {autoRollback: true}}")),
            "data-db-2",
            true);
    db.edit(MigrationTest::shrink).seconds(10).setImage(Spec.CRASHING).seconds(80);

    assertThat(db.endings.ended).containsOnly("db-2");
    assertThat(db.store.pods()).hasSize(3).allMatch(Fields::healthy);
  }

  @Test
  void aReleaseThatComesWithAMoveThatIsHeldCostsNoPod() {
    World db = guard(db(spec -> spec), "data-db-2", true);

    assertThat(db.edit(spec -> spec.size("1Gi").image(Spec.NEXT)).seconds(20).endings.ended)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void othersMarksAndAPolicyThatWasSetByHandCarryOver(boolean forRename) {
    World db = db(spec -> spec.replicas(1));
    db.patch(
            db.claim("data-db-0"),
            "metadata: {labels: {backup: daily}, annotations: {k8up.io/backup: 'true',"
                + " volume.kubernetes.io/storage-provisioner: csi.example.com,"
                + " csi.example.com/iops: '3', pv.kubernetes.io/bind-completed: 'yes'}}")
        .patch(db.volumeOf("data-db-0"), "spec: {persistentVolumeReclaimPolicy: Retain}");
    String copy = forRename ? "store-db-0" : "data-db-0";

    assertAtRest(db.edit(forRename ? CopyFromTest::rename : ofClass("other")), -1);

    assertThat(Meta.of(db.claim(copy)).labels()).containsEntry("backup", "daily");
    assertThat(Meta.of(db.claim(copy)).annotations())
        .containsKey("k8up.io/backup")
        .doesNotContainKeys("csi.example.com/iops", "pv.kubernetes.io/bind-completed");
    assertThat(policy(db, copy)).isEqualTo("Retain");
  }

  @Test
  void aPolicyThatCameFromTheOldClassDoesNotCarryOver() {
    World db = db(spec -> ofClass("keeping").apply(spec.replicas(1)));

    assertAtRest(db.edit(ofClass("other")), 1);

    assertThat(policy(db, "data-db-0")).isEqualTo("Delete");
  }

  @Test
  void annotationsThatTheRecordHasNoRoomForHoldTheMoveBeforeThePodGoes() {
    World db = db(spec -> spec.replicas(1));
    db.patch(
        db.claim("data-db-0"),
        "metadata: {annotations: {note: %s}}".formatted("x".repeat(100_001)));

    assertThat(db.edit(MigrationTest::shrink).seconds(10).message())
        .contains("more than 100000 characters");
    assertThat(db.endings.ended).isEmpty();
  }
}
