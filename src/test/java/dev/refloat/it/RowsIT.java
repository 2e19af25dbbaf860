package dev.refloat.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each row of the table of changes. {@link PlanIT} plays them with no stop. */
class RowsIT extends ClusterTest {

  @ParameterizedTest
  @EnumSource(Row.class)
  void itArrivesAtItsCostIfTheOperatorIsStoppedAfterEachWrite(Row row) {
    App app = stage.running(row.start("app").replicas(2));
    operator.dieAfterWrites(1);

    row.play(
        app,
        () -> {
          int stops = 0;
          while (dies(app)) {
            assertThat(++stops).isLessThan(60);
            operator.close();
            operator.startForWrites(1);
          }
          assertThat(stops).isPositive();
        });
  }

  private boolean dies(App app) {
    app.await("to be Ready or lose its operator", () -> operator.dead() || app.isReady());
    return operator.dead();
  }
}
