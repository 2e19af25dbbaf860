package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.ofClass;
import static dev.refloat.feature.migration.MigrationTest.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.model.World;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A move follows an edit of the claim template, and happens once for each claim and edit. */
class MoveTriggerTest {
  private static UnaryOperator<ObjectNode> setting(String spec) {
    return claim -> Yaml.merge(claim, Yaml.parse("spec: " + spec));
  }

  private static World grownByHand(World db, String size) {
    String amount = "{storage: " + size + "}";
    return db.patch(
            db.claim("data-db-0"),
            "{spec: {resources: {requests: %1$s}}, status: {capacity: %1$s}}".formatted(amount))
        .patch(db.volumeOf("data-db-0"), "spec: {capacity: " + amount + "}");
  }

  private static String capacity(World db) {
    return db.claim("data-db-0").at("/status/capacity/storage").asText();
  }

  @Test
  void aClaimThatIsGrownByHandStaysAndItsCopyIsAsLarge() {
    World db = grownByHand(db(spec -> spec.replicas(1)), "5Gi");

    assertAtRest(db.edit(spec -> spec.policy("Parallel")), 0);
    assertAtRest(db.edit(ofClass("other")), 1);
    assertThat(capacity(db)).isEqualTo("5Gi");
    assertAtRest(db.edit(MigrationTest::shrink), 2);
    assertThat(capacity(db)).isEqualTo("1Gi");
    assertAtRest(grownByHand(db, "2Gi").edit(spec -> spec.policy("OrderedReady")), 2);
  }

  @Test
  void aClaimThatIsGrownDuringItsFirstCopyGetsALargerOne() {
    World db = db(spec -> spec.replicas(1));
    db.volumes.slow = true;
    grownByHand(until(db.edit(ofClass("other")), "POST pods"), "5Gi").volumes.slow = false;

    assertAtRest(db, 1);

    assertThat(capacity(db)).isEqualTo("5Gi");
  }

  @Test
  void aSizeThatWasLoweredEarlierIsFollowedOnceCopiesAreOn() {
    World db = db(spec -> spec.replicas(1).spec("storage: null")).edit(MigrationTest::shrink);
    assertAtRest(db, 0);

    assertAtRest(db.edit(spec -> spec.spec("storage: {migration: Copy}")), 1);

    assertThat(capacity(db)).isEqualTo("1Gi");
  }

  @Test
  void aClaimThatMovedAndThenGrewInPlaceCanShrinkAgain() {
    World db = db(spec -> ofClass("standard").apply(spec.replicas(1)));
    assertAtRest(db.edit(MigrationTest::shrink), 1);
    assertAtRest(db.edit(MigrationTest::revert), 1);

    assertAtRest(db.edit(MigrationTest::shrink), 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{storageClassName: standard}", "{resources: {requests: {storage: 4Gi}}}"})
  void whatAdmissionDoesToNewClaimsCausesNoSecondMove(String change) {
    World db = db(spec -> spec.replicas(1));
    String old = db.volumes.of("data-db-0");
    db.store.claimAdmission = setting(change);

    assertThat(db.edit(spec -> ofClass("other").apply(spec.size("1Gi"))).settle())
        .as(db.message())
        .isTrue();
    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();
    assertThat(db.seconds(2).edit(spec -> spec.policy("Parallel")).settle()).isTrue();

    assertThat(db.seconds(5).endings.ended).containsExactly("db-0");
    assertThat(
            db.store.volume(old).orElseThrow().at("/spec/persistentVolumeReclaimPolicy").asText())
        .isEqualTo("Retain");
    assertThat(db.events).anyMatch(event -> event.startsWith("VolumeKept") && event.contains(old));
  }

  @Test
  void aFirstClaimThatAdmissionChangedDoesNotMove() {
    World db = new World(1).edit(spec -> spec.copying().replicas(1));
    db.store.hasVolumes = true;
    db.store.claimAdmission = setting("{storageClassName: other}");

    assertAtRest(db.rounds(10), 0);

    assertThat(db.workload().status().warnings())
        .singleElement()
        .asString()
        .contains("ClaimDiffers", "They are not moved");
  }

  @Test
  void aClaimThatAdmissionChangedDoesNotMoveIfCopiesAreTurnedOnAfterARecreate() {
    World db =
        World.storing(1, spec -> spec.replicas(1).claim("spec: {storageClassName: standard}"));
    db.store.claimAdmission =
        claim -> Yaml.merge(claim, Yaml.parse("spec: {storageClassName: other}"));
    db.edit(spec -> spec.replicas(2)).seconds(5).edit(spec -> spec.policy("Parallel")).seconds(5);

    assertThat(db.edit(spec -> spec.spec("storage: {migration: Copy}")).seconds(10).settle())
        .isTrue();

    assertThat(db.endings.ended).isEmpty();
  }
}
