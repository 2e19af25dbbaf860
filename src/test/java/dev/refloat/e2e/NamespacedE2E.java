package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.App;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.fixture.Twins;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The image and the chart under Helm 3, with Roles in one namespace. */
@Isolated
class NamespacedE2E {
  @Test
  void theDemoCasesPassAndOtherNamespacesAreOutOfReach(@TempDir Path folder) throws Exception {
    try (Installation refloat = new Installation(Helm.V3, folder);
        Stage watched = refloat.stage("watched");
        Stage other = refloat.stage("not-watched")) {
      refloat.installOrUpgrade("watchNamespaces={watched},config.enabled=true");
      App ignored = other.apply(Spec.deployment("web"));

      refloat.assertDemoCasesPass(watched);

      Twins.assertOnlyTheLabelledOneRecovers(
          watched,
          Helm.V3,
          Installation.property("app1"),
          app -> refloat.containers.data(watched, app));

      assertThat(ignored.status().observedGeneration()).isEqualTo(-1);
      assertThat(
              other
                  .kubectl(
                      "auth",
                      "can-i",
                      "list",
                      "pods",
                      "--as",
                      "system:serviceaccount:" + Installation.NAMESPACE + ":refloat")
                  .run()
                  .output())
          .isEqualTo("no\n");
      refloat
          .cluster
          .kubectl("delete", "namespace", "watched", "not-watched", "--wait=false")
          .run()
          .orThrow();
    }
  }
}
