package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.json.Json;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Moves with a record of format 1, as the release that wrote that format left them on the model
 * after each of its writes. Each line of the file has the objects that changed since the one
 * before, and what the volumes held.
 */
class ReleasedMovesTest {
  private static final Path FILE = Path.of("src/test/resources/released/moves-format-1.jsonl");

  @ParameterizedTest
  @CsvSource({"class, Copying Copied Swapping Retiring", "failing, Undoing", "rename, Filling"})
  void aMoveThatTheReleaseBeganEndsWithNothingLost(String story, String phases) throws IOException {
    List<JsonNode> steps =
        Files.readAllLines(FILE).stream()
            .map(Json::parse)
            .filter(step -> step.path("story").asText().equals(story))
            .toList();
    assertThat(steps.stream().map(step -> step.path("phase").asText()).distinct())
        .containsExactly(phases.split(" "));
    Map<String, ObjectNode> objects = new TreeMap<>();
    for (JsonNode step : steps) {
      step.path("gone").forEach(path -> objects.remove(path.asText()));
      step.path("changed")
          .forEach(object -> objects.put(Cluster.path(object), (ObjectNode) object));
      World db = new World(1);
      db.store.hasVolumes = true;
      db.store.load(objects, Instant.parse(step.path("now").asText()));
      db.volumes.content.putAll(Json.strings(step.path("content")));
      db.volumes.latest.putAll(Json.strings(step.path("latest")));

      if (story.equals("failing")) {
        assertThat(db.seconds(5).message()).contains("is on its old data");
        db.patch(
            db.store.get(Store.RESOURCE, "db").orElseThrow(), "spec: {recovery: {retry: again}}");
      }

      MigrationTest.assertAtRest(db, story.equals("rename") ? 0 : 1);
      assertThat(db.volumes.keeps("db-0")).isTrue();
      assertThat(db.workload().status().warnings())
          .extracting("reason")
          .doesNotContain("ClaimDiffers");
    }
  }
}
