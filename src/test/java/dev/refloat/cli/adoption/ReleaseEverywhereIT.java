package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(SharedCluster.SPARE)
class ReleaseEverywhereIT extends ClusterTest {
  @Override
  protected LocalCluster localCluster() {
    return SharedCluster.spare();
  }

  @Test
  void setsOfOneNameInTwoNamespacesAreBothReleasedAndKeepTheirPodsAndClaims() {
    Stage elsewhere = closing(new Stage(stage.cluster(), "elsewhere"));
    Operator other = closing(new Operator(elsewhere));
    other.start();
    Spec db = Spec.statefulSet("db").replicas(2).deletingClaims();
    List<App> sets = List.of(stage.running(db), elsewhere.running(db));

    Cli.run(stage, "release", "--all", "-A").orThrow();
    operator.awaitLastPass(sets.get(0));
    other.awaitLastPass(sets.get(1));
    sets.forEach(App::awaitControllers);

    assertThat(stage.cluster().api().list(ApiType.resource(Kind.STATEFUL_SET), "", "")).isEmpty();
    assertThat(sets)
        .allSatisfy(
            set -> {
              assertThat(Meta.of(set.child()).owners()).isEmpty();
              assertThat(set.replacedPods()).isEmpty();
              assertThat(set.all(ApiType.CLAIM)).hasSize(2).noneMatch(c -> Meta.of(c).deleting());
            });
  }
}
