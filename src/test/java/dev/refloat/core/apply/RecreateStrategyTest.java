package dev.refloat.core.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The strategy Recreate of a StatefulSet, which no server that the tests can run has yet. */
class RecreateStrategyTest {
  private static World running() {
    return World.running(spec -> spec.spec("updateStrategy: {type: Recreate}"));
  }

  @Test
  void oldPodsAreLeftToKubernetesAndAreNotReady() {
    World db = running().setImage(Spec.NEXT).pass();
    db.store.controllerLags = true;
    db.store.put(
        Yaml.merge(
            db.set(),
            Yaml.parse(
                "status: {observedGeneration: %s, updateRevision: next}"
                    .formatted(db.set().at("/metadata/generation")))));

    assertThat(db.rounds(3).message()).contains("has yet to replace pod db-0");
    assertThat(db.elapse(Duration.ofHours(1)).rounds(2).reason())
        .isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.writes).containsExactly("PUT statefulsets/db");
  }

  @Test
  void aTemplateIsHeldWhileAClaimWouldGoWithItsPod() {
    World db = running().deleteClaim("data-db-1").setImage(Spec.NEXT).rounds(3);

    assertThat(db.message()).contains("PVC data-db-1 would go with them");
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aTemplateIsHeldWhileTheSetIsPausedOrHasARollout() {
    World db = running().edit(spec -> spec.paused(true).image(Spec.NEXT)).rounds(3);
    assertThat(db.reason()).isEqualTo("Paused");

    assertThat(db.edit(spec -> spec.paused(false).gated()).rounds(3).message())
        .contains("which the strategy Recreate forbids");
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aPausedSetStillScalesOnItsOldTemplate() {
    World db = running().edit(spec -> spec.paused(true).image(Spec.NEXT).replicas(4)).rounds(6);

    assertThat(db.images()).hasSize(4).containsOnly(Spec.GOOD);
  }
}
