package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A move leaves no claim Lost, and names one that somebody else has left so. */
class LostClaimTest {
  /** Seen without its new claim, the volume would be reserved again, and that claim be Lost. */
  @Test
  void aClaimThatIsMadeAndBoundBetweenTwoReadsOfAPassDoesNotBecomeLost() {
    World db = db(spec -> spec.replicas(1)).edit(MigrationTest::shrink);

    overtakeOnceThePodIsLetGo(until(db, "DELETE persistentvolumeclaims/data-db-0"));

    assertAtRest(db, 1);
    assertThat(db.store.all().toString()).doesNotContain("Lost");
  }

  /** The seed decides whether the old claim is still there when that pass begins. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void aClaimThatGetsItsOldVolumeBackBetweenTwoReadsOfAPassDoesNotBecomeLost(long seed) {
    World db = World.storing(seed, spec -> spec.copying().replicas(1)).edit(MigrationTest::shrink);
    until(db, "POST pods/db-0/eviction").deleteClaim("data-db-0");

    overtakeOnceThePodIsLetGo(db);

    assertAtRest(db, 0);
    assertThat(db.store.all().toString()).doesNotContain("Lost");
  }

  /** The controller stands still, and then does all its work just before a volume is read. */
  private static void overtakeOnceThePodIsLetGo(World db) {
    BooleanSupplier held = () -> db.store.pods().toString().contains("refloat.dev/migration");
    db.store.controllerLags = true;
    db.overtaken =
        request -> {
          boolean now =
              db.store.controllerLags
                  && request.method().equals("GET")
                  && request.path().contains("/persistentvolumes/")
                  && !held.getAsBoolean();
          db.store.controllerLags &= !now;
          return now;
        };
    for (int pass = 0; db.store.controllerLags; pass++) {
      assertThat(pass).as("passes until the pod is let go: %s", db.message()).isLessThan(50);
      if (held.getAsBoolean()) {
        db.kubelet();
      }
      db.pass();
    }
  }

  /** Before the move has seen it bound, and after. */
  @ParameterizedTest
  @ValueSource(strings = {"Swapping", "Retiring"})
  void aClaimThatSomebodyLeftLostIsNamedWithItsCure(String phase) {
    World db = db(spec -> spec.replicas(1));
    String old = db.volumes.of("data-db-0");
    db.edit(MigrationTest::shrink);
    for (int turn = 0; !isOnCopy(db, old) || !record(db).contains(phase); turn++) {
      assertThat(turn).as(db.message()).isLessThan(200);
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }

    assertLostClaimIsNamedUntilCured(db);

    assertAtRest(db, 1);
  }

  @Test
  void aLostClaimWhosePodIsBackOnItsOldDataIsNamedWithItsCure() {
    World db = db(spec -> spec.replicas(1));
    db.volumes.finalCopyEnds = 23;
    assertThat(db.edit(MigrationTest::shrink).seconds(20).message()).contains("is on its old data");

    assertLostClaimIsNamedUntilCured(db);

    assertAtRest(db.edit(MigrationTest::revert), 0);
  }

  private static void assertLostClaimIsNamedUntilCured(World db) {
    String volume = db.volumes.of("data-db-0");
    String uid = Fields.uid(db.store.get(ApiType.CLAIM, "data-db-0").orElseThrow());

    setClaimUid(db, volume, "null");
    assertThat(db.seconds(3).reason()).as(db.message()).isEqualTo("MigrationHeld");
    assertThat(db.message()).contains("PVC data-db-0 is Lost", "volume " + volume, uid);

    setClaimUid(db, volume, uid);
    assertThat(db.seconds(3).message()).doesNotContain("Lost");
  }

  private static boolean isOnCopy(World db, String oldVolume) {
    return db.store.get(ApiType.CLAIM, "data-db-0").isPresent()
        && !List.of("", oldVolume).contains(db.volumes.of("data-db-0"));
  }

  private static String record(World db) {
    return db.store
        .get(ApiType.REVISION, "db.migration.refloat")
        .orElseThrow()
        .at("/metadata/annotations")
        .toString();
  }

  private static void setClaimUid(World db, String name, String uid) {
    db.volumes.all().stream()
        .filter(volume -> Fields.name(volume).equals(name))
        .forEach(
            volume ->
                db.store.put(
                    Yaml.merge(volume, Yaml.parse("spec: {claimRef: {uid: %s}}".formatted(uid)))));
    db.volumes.sync();
  }
}
