package dev.refloat.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.refloat.cluster.Binaries;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.ClusterTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DemoCasesIT extends ClusterTest {
  @ParameterizedTest
  @EnumSource(Case.class)
  void aManagedWorkloadPassesEachDemoCase(Case played) {
    Finding finding = play(played, true);

    assertThat(finding.good()).as(finding.seen()).isTrue();
  }

  /** Also shows that the cases can fail. */
  @ParameterizedTest
  @CsvSource({
    "BAD_RELEASE, it reached 3 of 3 pods",
    "BAD_CONFIG, the pod crashes",
    "CLAIM_LABELS, the upgrade is refused",
    "UNTYPED_STRATEGY, dropped without a word",
    "PRIORITY_CLASS, 1 of 2 pods lost",
    "SCALE_DOWN, 2 members went before they were drained",
    "RESIZE, 3 pods restarted",
    "CONFIG_MAP, nothing shows until a pod restarts"
  })
  void aNativeWorkloadFailsTheDemoCaseWithItsKnownSymptom(Case played, String symptom) {
    Finding finding = play(played, false);

    assertThat(finding.good()).isFalse();
    assertThat(finding.seen()).contains(symptom);
  }

  private Finding play(Case played, boolean managed) {
    assumeTrue(played != Case.RESIZE || Binaries.resizePods());
    if (played == Case.SCALE_DOWN) {
      allowClaimsToGo();
    }
    if (played == Case.CONFIG_MAP) {
      ChartRole.grantConfig(stage);
    }
    return played.play(stage, Containers.SIMULATED, managed, step -> {});
  }
}
