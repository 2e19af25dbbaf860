package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.KilledRollout;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a server that keeps a StatefulSet's maxUnavailable. */
class FeatureGateIT extends ClusterTest {
  private static final String GATE = "MaxUnavailableStatefulSet=true";

  @Override
  protected LocalCluster localCluster() {
    return SharedCluster.with(GATE);
  }

  @AfterAll
  static void stopTheCluster() {
    SharedCluster.stop(GATE);
  }

  @Test
  void aServerThatKeepsMaxUnavailableRollsTheBatchesItself() {
    App db = stage.running(MaxUnavailableIT.rolling("Parallel", "2").replicas(4));

    db.setImage("app:slow-2").awaitReady();

    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(db.events()).noneMatch(event -> event.startsWith("PodEvicted"));
    assertThat(db.status().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"OrderedReady, 2", "Parallel, 1", "Parallel, 2"})
  void recoveryAndRollbackWorkOnAServerThatKeepsMaxUnavailable(String policy, int maxUnavailable) {
    MaxUnavailableIT.recoverAndRollBack(stage, policy, maxUnavailable);
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void aGatedRolloutEndsRightWhateverWriteItsOperatorDiesAfter(String policy) {
    KilledRollout.play(stage, operator, policy);
  }

  @Test
  void aBudgetThatAllowsLessThanMaxUnavailableClosesTheGate() {
    App db = stage.running(MaxUnavailableIT.rolling("Parallel", "3"));
    stage.budget("db", "maxUnavailable: 1, selector: {matchLabels: {app: db}}");

    db.setImage(Spec.NEXT).awaitReady();

    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(db.child().at("/spec/updateStrategy/rollingUpdate/maxUnavailable").asInt())
        .isEqualTo(3);
  }
}
