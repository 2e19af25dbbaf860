package dev.refloat.deploy;

import dev.refloat.fixture.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LintIT {
  private static final String SHELLCHECK = "shellcheck=0.11.0";

  @Test
  void theScriptsPassShellcheck() throws IOException {
    try (Stream<Path> scripts = Files.list(Path.of(".ci"))) {
      Tools.program(SHELLCHECK, "shellcheck")
          .and(
              "demo",
              "benchmark",
              "soak",
              "deploy/kubectl-refloat",
              "deploy/kubectl_complete-refloat")
          .and(
              "deploy/helm/post-renderer/refloat-post-renderer",
              "src/main/resources/dev/refloat/feature/migration/copy.sh")
          .and(scripts.map(Path::toString).toArray(String[]::new))
          .run()
          .orThrow();
    }
  }

  @Test
  void theWorkflowsPassActionlint() throws IOException {
    String shellcheck = Tools.program(SHELLCHECK, "shellcheck").words().get(0);
    try (Stream<Path> workflows = Files.list(Path.of(".github/workflows"))) {
      Tools.program("actionlint=1.7.12", "actionlint")
          .and("-shellcheck", shellcheck)
          .and(workflows.map(Path::toString).toArray(String[]::new))
          .run()
          .orThrow();
    }
  }
}
