package dev.refloat.feature.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which stuck pods are left alone, and when the pod alone is replaced. */
class RecoveryTest {

  @Test
  void aPodBelowThePartitionIsLeftAlone() {
    World db = World.running(spec -> spec.partition(2)).actAs("db-1", Spec.CRASHING);

    assertLeftAlone(db.setImage(Spec.NEXT), "below the partition");
  }

  @Test
  void anOnDeleteSetIsLeftAlone() {
    World db = World.running(spec -> spec.spec("updateStrategy: {type: OnDelete}"));

    assertLeftAlone(db.actAs("db-2", Spec.CRASHING).setImage(Spec.NEXT), "OnDelete");
  }

  @Test
  void aPodThatKeepsItsClaimAliveIsLeftAlone() {
    World db = World.running(spec -> spec.replicas(1)).setImage(Spec.CRASHING).rounds(8);

    db.deleteClaim("data-db-0").setImage(Spec.GOOD);

    assertLeftAlone(db, "would go with pod db-0");
  }

  @Test
  void aPodThatHasJustCrashedIsNotMovedToARevisionThatFails() {
    World db = World.running(spec -> spec).setImage(Spec.CRASHING).rounds(8);

    assertLeftAlone(db.actAs("db-0", Spec.CRASHING), "No pod works on the wanted revision either");
  }

  @Test
  void theStrategyNoneOnlyReportsAStuckPod() {
    World db = World.running(spec -> spec.replicas(1).spec("recovery: {strategy: None}"));

    db.setImage(Spec.CRASHING).rounds(8).setImage(Spec.GOOD);

    assertLeftAlone(db, "spec.recovery.strategy is None");
    assertThat(db.reason()).isEqualTo("PodStuck");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete} | it owns its PVCs",
        "updateStrategy: {rollingUpdate: {partition: 2}} | its partition holds a rollout half-way"
      })
  void whereARecreateAddsRiskThePodAloneIsReplaced(String setting, String why) {
    World db = World.running(spec -> spec.spec(setting)).setImage(Spec.CRASHING).rounds(8);

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.writes).doesNotContain("DELETE statefulsets/db");
    assertThat(db.events)
        .anyMatch(
            event -> event.matches("StuckPodDeleted: .*not recreated, because " + why + ".*"));
  }

  private static void assertLeftAlone(World db, String because) {
    db.endings.ended.clear();

    db.rounds(10).elapse(Duration.ofSeconds(20)).rounds(5);

    assertThat(db.message()).contains(because);
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.writes).doesNotContain("DELETE statefulsets/db");
    assertThat(db.workload().isReady()).isFalse();
  }
}
