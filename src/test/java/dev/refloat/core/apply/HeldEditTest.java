package dev.refloat.core.apply;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.WorkloadStatus;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an edit may cost before it is held, and what takes effect all the same. */
class HeldEditTest {
  @ParameterizedTest
  @ValueSource(strings = {"whenDeleted", "whenScaled"})
  void theRetentionPolicyRetainReachesTheSetWhileTheRestOfTheEditIsHeld(String when) {
    World db = World.running(Spec::deletingClaims);

    db.edit(
            spec ->
                spec.image(NEXT)
                    .spec(
                        "{priorityClassName: hihg, persistentVolumeClaimRetentionPolicy: {%s: Retain}}"
                            .formatted(when)))
        .seconds(3);

    assertThat(db.reason()).isEqualTo("PodRefused");
    assertThat(db.set().at("/spec/persistentVolumeClaimRetentionPolicy").path(when).asText())
        .isEqualTo("Retain");
    assertThat(db.images()).containsOnly(GOOD);
  }

  @Test
  void theRetentionPolicyDeleteWaitsForTheRestOfItsEdit() {
    World db = World.running(spec -> spec);

    db.edit(spec -> spec.deletingClaims().spec("priorityClassName: hihg")).seconds(3);

    assertThat(db.set().toString()).doesNotContain("\"Delete\"");
  }

  @Tag("migration")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClassThatDoesNotExistHoldsTheEditBeforeAnyWrite(boolean moves) {
    World db = World.storing(1, spec -> spec.spec("storage: {migration: Copy}"));

    db.edit(
            spec ->
                (moves ? spec : spec.plusClaim("logs"))
                    .at(
                        "/spec/volumeClaimTemplates/" + (moves ? 0 : 1),
                        "spec: {storageClassName: standrad}"))
        .seconds(3);

    assertThat(db.reason()).isEqualTo(moves ? "MigrationHeld" : "ClaimRefused");
    assertThat(db.message()).contains("no StorageClass standrad");
    assertThat(db.writes).isEmpty();
  }

  @Test
  void aClassThatDoesNotExistHoldsAnEditThatOnlyFuturePvcsWouldFollow() {
    World db = World.storing(1, spec -> spec);

    db.edit(spec -> spec.claim("spec: {storageClassName: nope}")).seconds(3);

    assertThat(db.reason()).isEqualTo("ClaimRefused");
    assertThat(db.message()).contains("no StorageClass nope");
    assertThat(db.writes).isEmpty();
    assertThat(db.edit(spec -> spec.claim("spec: {storageClassName: other}")).settle()).isTrue();
  }

  @Test
  void aCollectorThatNeverFinishesIsPassedAfterAMinute() {
    World db = World.running(spec -> spec);
    db.collector.wedged = true;
    db.edit(spec -> spec.policy("Parallel")).seconds(50);
    assertThat(Fields.deleting(db.set())).isTrue();

    db.seconds(20);

    assertThat(Fields.parallel(db.set())).isTrue();
    db.collector.wedged = false;
    assertThat(db.settle()).isTrue();
    assertThat(db.collector.collected).isEmpty();
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aCollectorThatNeverLetsTheRecordGoIsPassedTooAndTheNextRecreateArrives() {
    World db = World.running(spec -> spec);
    db.collector.wedged = true;
    db.edit(spec -> spec.policy("Parallel")).seconds(70);
    assertThat(db.store.get(ApiType.REVISION, "db.msts.refloat")).get().matches(Fields::deleting);

    db.edit(spec -> spec.policy("OrderedReady")).seconds(200);

    assertThat(db.reason()).as(db.message()).isEqualTo("RolledOut");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aClaimThatOnlyTheOldSetOwnsKeepsItsFinalizerOn() {
    World db = World.running(spec -> spec);
    db.collector.wedged = true;
    db.store.put(
        Store.withOwner(
            db.claim("data-db-stranger-0"), Json.object().put("uid", Fields.uid(db.set()))));

    db.edit(spec -> spec.policy("Parallel")).seconds(80);

    assertThat(Fields.deleting(db.set())).isTrue();
    assertThat(db.message()).contains("persistentvolumeclaims/data-db-stranger-0");
  }

  @Test
  void theCountsInStatusFollowThePodsInTheGapOfARecreate() {
    World db = World.running(spec -> spec).holdGap(spec -> spec);

    WorkloadStatus status = db.lose("db-1").seconds(2).workload().status();

    assertThat(db.inGap()).isTrue();
    assertThat(
            List.of(
                status.replicas(),
                status.readyReplicas(),
                status.availableReplicas(),
                status.updatedReplicas()))
        .containsOnly(2);
    assertThat(status.ready()).isEqualTo("2/3");
  }
}
