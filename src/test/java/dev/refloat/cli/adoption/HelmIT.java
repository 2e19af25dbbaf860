package dev.refloat.cli.adoption;

import dev.refloat.api.Meta;
import dev.refloat.fixture.ChartRescue;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HelmIT extends ClusterTest {
  /** No container runs here, so the claims stand in for the files on them. */
  @ParameterizedTest
  @EnumSource
  void aChartIsAdoptedAndReleasedWithoutRestartingItsPods(Helm helm, @TempDir Path folder) {
    new ChartRescue(stage, helm, folder, Spec.GOOD)
        .play(set -> set.all(ApiType.CLAIM).stream().map(claim -> Meta.of(claim).uid()).toList());
  }
}
