package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A renamed claim template that takes its data along. */
class CopyFromTest {
  static Spec rename(Spec spec) {
    return spec.minusClaim("data").plusClaim("store").spec("storage: {copyFrom: {store: data-db}}");
  }

  private static Spec revert(Spec spec) {
    return spec.minusClaim("store")
        .plusClaim("data")
        .container("volumeMounts: null")
        .spec("storage: null");
  }

  private final World db = World.storing(1, spec -> spec.policy("Parallel"));

  @Test
  void eachPodGoesOnceAndNoSourceIsDeleted() {
    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();

    assertAtRest(db.edit(CopyFromTest::rename), 0);

    assertThat(db.endings.ended).containsExactly("db-2", "db-0", "db-1");
    assertThat(db.writes).noneMatch(write -> write.startsWith("DELETE persistentvolumeclaims"));
    assertAtRest(db.edit(spec -> spec.replicas(4)), 0);
  }

  /** The controller would make the claim, empty, for a pod that is lost. */
  @Test
  void aPodThatIsLostOnceTheSetHasTheTemplateWaitsForItsCopy() {
    until(db.edit(CopyFromTest::rename), "POST statefulsets").lose("db-2").lose("db-0");

    assertAtRest(db, 0);
  }

  @Test
  void aFirstCopyThatFailsChangesNothingOfTheSet() {
    db.volumes.firstCopyEnds = 91;

    assertThat(db.edit(CopyFromTest::rename).seconds(5).message())
        .contains("PVC data-db-0 cannot be read");

    assertThat(db.writes).noneMatch(write -> write.contains("statefulsets"));
    assertAtRest(db.edit(CopyFromTest::revert), 0);
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.store.get(ApiType.CLAIM, "store-db-0")).isEmpty();
  }

  @Test
  void aSourceClaimThatDoesNotExistHoldsTheEdit() {
    db.edit(spec -> rename(spec).spec("storage: {copyFrom: {store: dta-db}}")).seconds(2);

    assertThat(db.message()).contains("there is no PVC dta-db-0 to copy from");
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aRevertFreesAPodWhoseFinalCopyFails() {
    db.volumes.finalCopyEnds = 93;
    assertThat(db.edit(CopyFromTest::rename).seconds(20).message()).contains("still differs");

    assertAtRest(db.edit(CopyFromTest::revert), 0);
  }

  @Test
  void aRevertIsHeldOnceAPodHasWrittenToItsCopy() {
    until(db.edit(CopyFromTest::rename), "POST pods/db-1/eviction")
        .edit(CopyFromTest::revert)
        .seconds(20);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.store.pods()).hasSize(3).allMatch(Fields::healthy);
    assertAtRest(db.edit(CopyFromTest::rename), 0);
  }

  @Test
  void theWayBackWaitsUntilTheOldClaimsAreDeleted() {
    assertAtRest(db.edit(CopyFromTest::rename), 0);

    db.edit(spec -> revert(spec).spec("storage: {copyFrom: {data: store-db}}")).seconds(5);

    assertThat(db.message()).contains("PVC data-db-0 exists already");
    assertAtRest(db.deleteClaim("data-db-0").deleteClaim("data-db-1").deleteClaim("data-db-2"), 0);
  }

  @Test
  void aRenameInTheMiddleOfAMoveWaitsForItsClaims() {
    db.volumes.slow = true;
    until(db.edit(spec -> spec.copying().claim("spec: {storageClassName: other}")), "POST pods.*");

    db.edit(CopyFromTest::rename).seconds(5);
    db.volumes.slow = false;

    assertAtRest(db, 0);
  }

  @Test
  void aScaleUpDuringAFinalCopyWaitsForTheClaimThatAScaleDownLeft() {
    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();
    until(db.edit(CopyFromTest::rename), "POST pods/db-0/eviction");
    db.volumes.slow = true;

    db.seconds(2).edit(spec -> spec.replicas(3)).seconds(5);
    db.volumes.slow = false;

    assertAtRest(db, 0);
  }

  @Test
  void aCorrectedTemplateReachesTheClaimsThatWereMadeFromIt() {
    db.edit(spec -> rename(spec).claim("spec: {storageClassName: absent}")).seconds(5);

    assertAtRest(db.edit(spec -> spec.claim("spec: {storageClassName: other}")), 0);
  }

  @Test
  void aSourceIsNotCopiedAgainToAClaimThatAScaleDownHasDeleted() {
    assertAtRest(db.edit(CopyFromTest::rename), 0);
    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();

    db.volumes.latest.remove("db-2");
    assertAtRest(db.deleteClaim("store-db-2"), 0);

    assertThat(db.store.get(ApiType.CLAIM, "store-db-2")).isEmpty();
  }

  @Test
  void aRecordThatIsDeletedWithAllElseLeavesNoFinalizer() {
    until(db.edit(CopyFromTest::rename), "POST pods/db-0/eviction");

    db.store.remove(db.store.get(Store.RESOURCE, "db").orElseThrow());
    db.store.remove(db.set());
    db.store
        .all(ApiType.REVISION)
        .forEach(revision -> db.store.delete(Cluster.path(revision), false));

    assertThat(db.seconds(3).store.all().toString()).doesNotContain("refloat.dev/migration");
  }

  /** Until its pods are gone, Kubernetes deletes nothing else of it. */
  @Test
  void aNamespaceThatIsDeletedAfterAnyWriteCanGoAlsoInTheGap() {
    int gaps = 0;
    for (int writes = 1; writes < 24; writes++) {
      World each = World.storing(writes, spec -> spec.replicas(1)).edit(CopyFromTest::rename);
      gaps += MigrationTest.afterWrites(each, writes).inGap() ? 1 : 0;

      MigrationTest.assertNothingIsHeld(each.deleteNamespace().seconds(3));
    }
    assertThat(gaps).isPositive();
  }

  @Test
  void aResourceThatIsDeletedAfterAnyWriteLeavesNoPodHeld() {
    for (int writes = 1; writes < 24; writes++) {
      World each = World.storing(writes, spec -> spec.replicas(1)).edit(CopyFromTest::rename);
      for (int turn = 0; each.writes.size() < writes && turn < 100; turn++) {
        each.rounds(1).elapse(Duration.ofSeconds(1));
      }

      each.store.remove(each.store.get(Store.RESOURCE, "db").orElseThrow());

      assertThat(each.seconds(3).store.all().toString())
          .doesNotContain("refloat.dev/migration", "refloat.dev/copy-for");
      assertThat(each.volumes.keeps("db-0")).isTrue();
    }
  }

  /** A workload old has the sources, and a pod on the first. */
  private World withOldWorkload() {
    World own = World.storing(1, spec -> spec.replicas(0).minusClaim("data"));
    own.store.put(
        Yaml.merge(
            Store.object("v1", "PersistentVolumeClaim", "data-old-0"),
            Yaml.parse(
                "{metadata: {labels: {app: old}}, spec: {accessModes: [ReadWriteOnce], resources:"
                    + " {requests: {storage: 3Gi}}}}")));
    own.store.put(
        Yaml.merge(
            Store.object("v1", "Pod", "old-0"),
            Yaml.parse(
                "{metadata: {labels: {app: old}}, spec: {nodeName: a, volumes: [{name: data,"
                    + " persistentVolumeClaim: {claimName: data-old-0}}]}, status: {phase:"
                    + " Running}}")));
    own.volumes.sync();
    own.volumes.latest.put("db-0", "orders");
    own.volumes.content.put(Volumes.folder(own.volumeOf("data-old-0")), "orders");
    return own.edit(
            spec ->
                spec.replicas(1).plusClaim("data").spec("storage: {copyFrom: {data: data-old}}"))
        .seconds(3);
  }

  @Test
  void aSourceThatItsWorkloadDeletesIsStillCopiedAndKept() {
    World own = withOldWorkload();
    assertThat(own.message()).contains("waiting for pod old-0 to let go");

    own.deleteClaim("data-old-0").store.remove(own.store.get(ApiType.POD, "old-0").orElseThrow());
    own.kubelet();

    assertAtRest(own, 1);
    assertThat(own.claim("data-db-0").at("/status/capacity/storage").asText())
        .as("as large as its source")
        .isEqualTo("3Gi");
  }

  @Test
  void aSourceThatIsMadeAnewIsCopiedOnlyAfterARetry() {
    World own = withOldWorkload();
    ObjectNode again = own.claim("data-old-0").deepCopy().without("status");
    own.store.remove(own.claim("data-old-0"));
    own.store.remove(own.store.get(ApiType.POD, "old-0").orElseThrow());
    own.store.put(Yaml.merge(again, Yaml.parse("spec: {volumeName: null}")));

    assertThat(own.seconds(5).message())
        .contains("was deleted and made anew", "kubectl refloat retry");

    own.volumes.latest.clear();
    assertAtRest(own.edit(spec -> spec.spec("recovery: {retry: new}")), 1);
  }

  @Test
  void copyFromIntoClaimsThatExistGivesNoConsentToDropTheOldOnes() {
    assertThat(db.edit(spec -> spec.plusClaim("store")).settle()).isTrue();

    db.edit(spec -> spec.minusClaim("data").spec("storage: {copyFrom: {store: data-db}}"))
        .seconds(5);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
  }

  @Test
  void aClaimThatWasFilledIsNotCopiedAgainAfterAReinstall() {
    assertAtRest(db.edit(CopyFromTest::rename), 0);
    db.store.remove(db.store.get(Store.RESOURCE, "db").orElseThrow());
    db.seconds(5).store.put(db.spec().object());

    assertAtRest(db, 0);
  }

  @Test
  void theDeadlineRunsWhileNoCopyDoes() {
    db.edit(spec -> rename(spec).image(Spec.NEVER_READY).spec("progressDeadlineSeconds: 30"))
        .seconds(60);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aSourceWhoseVolumeIsGoneLeavesNoOtherUnprotected() {
    World db = MigrationTest.db(spec -> spec.replicas(2)).edit(spec -> spec.replicas(0)).seconds(3);
    MigrationTest.until(db.edit(CopyFromTest::rename), "POST controllerrevisions");
    db.store.remove(db.volumeOf("data-db-0"));

    db.pass().pass().pass();

    assertThat(db.volumeOf("data-db-1").at("/spec/persistentVolumeReclaimPolicy").asText())
        .isEqualTo("Retain");
  }

  @Test
  void aParallelSetIsNotStalledWhileALowerPodHasItsFinalCopy() {
    World db = MigrationTest.db(spec -> spec.replicas(2).policy("Parallel"));
    MigrationTest.until(db.edit(CopyFromTest::rename), "POST pods/db-0/eviction");
    db.volumes.slow = true;

    assertThat(db.seconds(10).reason()).as(db.message()).isEqualTo("Migrating");
  }
}
