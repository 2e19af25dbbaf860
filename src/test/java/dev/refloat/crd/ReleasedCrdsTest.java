package dev.refloat.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds crds/ against the last release. At a release, -Dcrds.release makes crds/ that copy. */
class ReleasedCrdsTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");
  private static final Path ACCEPTED = RELEASED.resolve("accepted-changes.yaml");

  static JsonNode released(Kind kind) throws IOException {
    return Json.parse(Files.readString(copyOf(kind)));
  }

  @Test
  void nothingBreaksButWhatWasAcceptedForAReason() throws IOException {
    List<String> breaks = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      ObjectNode current = Yaml.read(Path.of("crds", kind.crdName() + ".yaml"));
      if (System.getProperty("crds.release") != null) {
        Files.writeString(copyOf(kind), Json.write(withoutDescriptions(current)) + "\n");
      }
      breaks.addAll(BreakingChanges.between(released(kind), current));
    }

    List<JsonNode> accepted = Json.items(Yaml.read(ACCEPTED).path("accepted"));
    assertThat(breaks)
        .as("undo each breaking change, or list exactly these in " + ACCEPTED)
        .containsExactlyInAnyOrderElementsOf(
            accepted.stream().map(entry -> entry.path("change").asText()).toList());
    assertThat(accepted)
        .as("each accepted change has a reason")
        .noneMatch(entry -> entry.path("reason").asText().isBlank());
  }

  private static Path copyOf(Kind kind) {
    return RELEASED.resolve(kind.crdName() + ".json");
  }

  private static JsonNode withoutDescriptions(JsonNode crd) {
    JsonNode copy = crd.deepCopy();
    dropDescriptions(copy);
    return copy;
  }

  private static void dropDescriptions(JsonNode node) {
    if (node instanceof ObjectNode object && object.path("description").isTextual()) {
      object.remove("description");
    }
    node.forEach(ReleasedCrdsTest::dropDescriptions);
  }
}
