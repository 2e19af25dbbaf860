package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.KubectlReading;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What convert prints, as the real kubectl reads it. */
class ConvertIT {
  private static final Path CORPUS = Path.of(System.getProperty("corpus", ""));

  @TempDir Path folder;

  private List<JsonNode> readByKubectl(String yaml) throws IOException {
    return KubectlReading.of(Files.writeString(folder.resolve("printed.yaml"), yaml));
  }

  private static JsonNode lessWhatTheServerSet(JsonNode manifest) {
    ObjectNode kept = Json.copy(manifest);
    ObjectNode metadata = kept.withObjectProperty("metadata");
    Stream.of("uid", "resourceVersion", "generation", "creationTimestamp", "selfLink")
        .filter(metadata::hasNonNull)
        .forEach(metadata::remove);
    if (metadata.path("annotations") instanceof ObjectNode annotations) {
      annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
    return kept.path("status").isEmpty() ? kept : kept.without("status");
  }

  @Test
  void eachManifestOfTheCorpusSurvivesAConversionAndItsReverse() throws IOException {
    assumeTrue(!CORPUS.toString().isEmpty() && Files.isDirectory(CORPUS), "no corpus");
    List<JsonNode> files = KubectlReading.of(CORPUS);
    List<JsonNode> originals = files.stream().map(ConvertIT::lessWhatTheServerSet).toList();
    List<JsonNode> expected = originals.stream().map(Streams::converted).toList();

    String there = Cli.offline("", "convert", "-f", CORPUS.toString()).orThrow();
    String back = Cli.offline(there, "convert", "--reverse").orThrow();
    String writtenAnew =
        Cli.offline(String.join("", files.stream().map(Json::write).toList()), "convert").orThrow();

    assertThat(readByKubectl(there)).isNotEqualTo(originals).isEqualTo(expected);
    assertThat(readByKubectl(back)).isEqualTo(originals);
    assertThat(readByKubectl(writtenAnew)).isEqualTo(expected);
  }

  @Test
  void stringsStayStringsThroughAConversion() throws IOException {
    ObjectNode texts = Json.object();
    for (String first : Streams.TRICKY) {
      for (String second : Streams.TRICKY) {
        texts.putArray(first + second).add(first + second).add(first + "\n" + second + "\n");
      }
    }
    JsonNode set = Streams.object("apps/v1", "StatefulSet", texts);

    assertThat(readByKubectl(Cli.offline(set.toString(), "convert").orThrow()))
        .containsExactly(Streams.converted(set));
  }
}
