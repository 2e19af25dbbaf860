package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.until;
import static dev.refloat.feature.migration.MigrationTest.untilPhase;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The record of a move counts only where it was made. */
class RestoredMoveTest {
  private static final String RECORD = "db.migration.refloat";

  /** The record comes back after its move has ended, and the claim has moved once more. */
  @ParameterizedTest
  @CsvSource({"Copying, 2", "Swapping, 2", "Retiring, 2", "Swapping, 1"})
  void aRecordThatIsRestoredLaterIsDiscarded(String phase, int format) {
    World db = db(spec -> spec.replicas(1)).edit(MigrationTest::shrink);
    ObjectNode backup =
        untilPhase(db, phase).store.get(ApiType.REVISION, RECORD).orElseThrow().deepCopy();
    assertAtRest(db, 1);
    assertAtRest(db.edit(spec -> spec.size("3Gi")), 2);
    String retired =
        db.workload().status().storage().retired().stream()
            .filter(name -> backup.toString().contains("oldVolume\\\":\\\"" + db.volumes.of(name)))
            .findFirst()
            .orElseThrow();
    db.deleteClaim(retired).seconds(2).writes.clear();

    db.store.put(format == 2 ? backup : asFormat1(backup));

    assertAtRest(db, 1);
    assertThat(db.writes).isNotEmpty().allMatch(write -> write.endsWith(RECORD));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aRecordFromAnotherNamespaceTouchesNoVolume(int format) {
    World db = untilPhase(db(spec -> spec.replicas(1)).edit(MigrationTest::shrink), "Copying");
    db.volumes.slow = true;
    ObjectNode record = db.store.get(ApiType.REVISION, RECORD).orElseThrow();
    String elsewhere =
        (format == 2 ? record : asFormat1(record))
            .toString()
            .replace("\\\"model\\\"", "\\\"live\\\"");
    db.store.put(
        Yaml.merge(
            Json.parse(elsewhere), Yaml.parse(format == 2 ? "data: {namespace: live}" : "{}")));
    db.writes.clear();

    until(db, "DELETE controllerrevisions/.*");

    assertThat(db.writes).noneMatch(write -> write.contains("persistentvolume"));
    assertThat(db.events).anyMatch(event -> event.contains("restored from a backup"));
  }

  @Test
  void aCopyThatSomebodyGaveToAnotherNamespaceIsNotTakenBack() {
    World db = untilPhase(db(spec -> spec.replicas(1)).edit(MigrationTest::shrink), "Swapping");
    ObjectNode copy =
        db.volumes.all().stream()
            .filter(volume -> volume.toString().contains("-next"))
            .findFirst()
            .orElseThrow();

    db.patch(copy, "spec: {claimRef: {namespace: other}}").seconds(10);

    assertThat(db.message()).contains("was given to another PVC", "is on its old data");
    assertThat(db.store.pods()).singleElement().matches(Fields::healthy);
  }

  private static ObjectNode asFormat1(ObjectNode record) {
    ObjectNode old = record.deepCopy();
    ObjectNode plan =
        Json.copy(Json.parse(Meta.of(record).annotation("refloat.dev/migration").orElseThrow()));
    old.withObject("/metadata/annotations")
        .put("refloat.dev/migration", Json.write(plan.without("recordUid")));
    old.putObject("data").put("format", 1);
    return old;
  }
}
