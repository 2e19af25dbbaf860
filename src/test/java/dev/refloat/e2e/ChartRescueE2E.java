package dev.refloat.e2e;

import dev.refloat.fixture.ChartRescue;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Stage;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A chart that cannot be upgraded goes in and out again, with real containers and files. */
@Isolated
class ChartRescueE2E {
  private static Installation refloat;

  @BeforeAll
  static void install(@TempDir Path folder) {
    refloat = new Installation(Helm.V4, folder);
    refloat.installOrUpgrade("log.format=text");
  }

  @AfterAll
  static void uninstall() {
    refloat.close();
  }

  @ParameterizedTest
  @EnumSource
  void rescuingAChartRestartsNoPodAndKeepsEveryFile(Helm helm, @TempDir Path folder) {
    String namespace = "rescue-" + helm.name().toLowerCase(Locale.ROOT);
    try (Stage stage = refloat.stage(namespace)) {
      new ChartRescue(stage, helm, folder, System.getProperty("e2e.app1"))
          .play(set -> refloat.containers.data(stage, set));
    }
    refloat.cluster.kubectl("delete", "namespace", namespace, "--wait=false").run().orThrow();
  }
}
