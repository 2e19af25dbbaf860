package dev.refloat.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files for systems that the tests cannot run. */
class ShippedFilesTest {
  @ParameterizedTest
  @ValueSource(strings = {"install", "upgrade"})
  void fluxTriesAgainAfterAStalledResourceHasFailedARelease(String action) {
    JsonNode release = Yaml.read(Path.of("deploy/flux/converted-release.yaml"));

    assertThat(release.path("spec").path(action).at("/strategy/name").asText())
        .isEqualTo("RetryOnFailure");
  }

  @Test
  void theWorkflowRunsKindOnTheKubernetesThatTheTestsKnow() {
    assertThat(Yaml.read(Path.of(".github/workflows/ci.yaml")).findValuesAsText("node_image"))
        .containsExactly("kindest/node:v1.34.3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/storage.md", ".github/workflows/release.yaml"})
  void anImageThatIsPushedIsBuiltForBothArchitectures(String file) throws IOException {
    assertThat(
            Files.readString(Path.of(file))
                .replace("\\\n", "")
                .lines()
                .filter(line -> line.matches(".*(jib:build |buildx build ).*")))
        .isNotEmpty()
        .allMatch(line -> line.contains("linux/amd64,linux/arm64"));
  }
}
