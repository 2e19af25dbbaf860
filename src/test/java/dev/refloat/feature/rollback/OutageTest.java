package dev.refloat.feature.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A release is not rolled back for time in which the operator could not work. */
class OutageTest {
  private static final String RUN = "run: {command: [check]}";
  private static final Duration LONG = Duration.ofHours(1);

  private static Spec checked(Spec spec, String probe) {
    return spec.spec("recovery: {autoRollback: true}")
        .rollout("checks: [{name: well, %s}]".formatted(probe));
  }

  /** The first new pod is Ready, and still catches up. */
  private static World midRelease(String probe) {
    World db = World.running(spec -> checked(spec, probe));
    db.app.sick.add("db-2");
    assertThat(db.setImage(Spec.NEXT).seconds(3).reason()).isEqualTo("CheckFailing");
    return db;
  }

  @ParameterizedTest
  @ValueSource(strings = {RUN, "httpGet: {port: 80}"})
  void aHealthyReleaseGoesOn(String probe) {
    World db = midRelease(probe).operatorDown(LONG);
    db.app.sick.clear();

    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
  }

  @Test
  void aReleaseThatStaysStuckIsStalledAtOnceAndRolledBackADeadlineLater() {
    World db = midRelease(RUN).operatorDown(LONG).seconds(2);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("Check well fails", "operator was interrupted");
    assertThat(db.elapse(Duration.ofSeconds(590)).seconds(2).images()).contains(Spec.NEXT);
    assertThat(db.seconds(10).reason()).isEqualTo("RolledBack");
  }

  @Test
  void aCrashingReleaseIsRolledBackAtOnce() {
    World db = World.running(spec -> checked(spec, RUN)).setImage(Spec.CRASHING).seconds(3);

    assertThat(db.operatorDown(LONG).seconds(2).reason()).isEqualTo("RolledBack");
  }

  @ParameterizedTest
  @ValueSource(strings = {Spec.SICK, Spec.CRASHING})
  void aDeploymentIsRolledBackAtOnceOnlyIfItsCanaryFails(String image) {
    DeploymentWorld web =
        new DeploymentWorld(spec -> checked(spec, RUN).rollout("steps: [{replicas: 1}]"));
    web.elapse(Duration.ofSeconds(100)).edit(spec -> spec.image(image)).rounds(15);

    assertThat(web.operatorDown(LONG).rounds(10).reason())
        .isEqualTo(image.equals(Spec.CRASHING) ? "RolledBack" : "ProgressDeadlineExceeded");
    assertThat(web.elapse(Duration.ofSeconds(601)).rounds(10).reason()).isEqualTo("RolledBack");
  }
}
