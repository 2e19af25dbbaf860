package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.operator.Pass;
import dev.refloat.operator.report.Metrics;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the commands refuse. The operator has the chart's default role. */
class ReseedCommandIT extends ClusterTest {

  @Test
  void withoutTheRightsTheCommandFailsAndLeavesNoRequest() {
    App db = stage.running(Spec.statefulSet("db").replicas(2));
    // The fixture's operator would fail the test for the request that is refused.
    operator.close();
    Pass pass = new Pass(ChartRole.api(stage), Instant::now, new Metrics());

    CompletableFuture<Cli> command =
        CompletableFuture.supplyAsync(
            () -> Cli.run(stage, "reseed", "db-1"), task -> new Thread(task).start());
    Await.until("the request", () -> Fields.annotated(db.child(), "reseed"));
    pass.run(Kind.STATEFUL_SET, stage.namespace(), "db");

    assertThat(command.join().exitCode()).isOne();
    assertThat(command.join().err())
        .contains("Set the chart's snapshots.enabled", "The request is withdrawn");
    assertThat(Fields.annotated(db.child(), "reseed")).isFalse();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void badInputIsRefusedWithItsCause() {
    App db = stage.running(Spec.statefulSet("db").replicas(1));

    assertThat(Cli.run(stage, "reseed", "msts/db").err()).contains("is no pod of a StatefulSet");
    assertThat(Cli.run(stage, "reseed", "pod/db-0").err()).contains("the only Ready pod");
    assertThat(Cli.run(stage, "reseed", "db-7").err()).contains("has no such member");
    assertThat(Cli.run(stage, "reseed", "--cancel", "db-0").err())
        .contains("no reseed of pod db-0 waits");
    assertThat(Cli.run(stage, "abort", "--force", "msts/db").err()).contains("go with --restore");
    assertThat(Cli.run(stage, "abort", "--restore", "msts/db").err())
        .contains("has no spec.storage.snapshots");
    assertThat(Meta.of(db.child()).annotations())
        .doesNotContainKeys(Keys.RESEED, Keys.RESTORE, Keys.FALLBACK);
  }
}
