package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What makes a snapshot impossible is found before any pod goes. */
class SnapshotPreflightTest extends SnapshotScenario {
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
