package dev.refloat.feature.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("checks")
class PauseAfterOutageTest {
  private static final String STEP = "steps: [{replicas: 1, pauseSeconds: 60}]";
  private static final String STEP_WITH_APPROVAL = STEP.replace("}", ", approval: true}");
  private static final String HTTP = "{name: well, httpGet: {port: 80}, intervalSeconds: 5}";
  private static final String RUN = "{name: writes, run: {command: [check]}, intervalSeconds: 5}";
  private static final Duration LONG = Duration.ofHours(1);

  /** Twenty seconds into the pause. */
  private static World pausing(String checks) {
    World db =
        World.running(
            spec ->
                spec.rollout(STEP)
                    .rollout("checks: [%s]".formatted(checks))
                    .spec("recovery: {autoRollback: true}"));
    assertThat(db.setImage(Spec.NEXT).seconds(21).reason()).isEqualTo("StepPaused");
    return db;
  }

  private static void assertPausesFor(World db, int atLeast, int atMost) {
    assertThat(db.seconds(atLeast).reason()).isEqualTo("StepPaused");
    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.seconds(atMost - atLeast).reason()).isEqualTo("RolledOut");
  }

  @ParameterizedTest
  @ValueSource(strings = {HTTP, RUN, HTTP + ", " + RUN})
  void aPauseWithChecksGoesOnWhereTheOperatorLeftIt(String checks) {
    assertPausesFor(pausing(checks).operatorDown(LONG), 33, 43);
  }

  @Test
  void anOperatorThatRestartsOftenStillEndsThePause() {
    World db = pausing(HTTP);

    for (int restart = 0; restart < 5; restart++) {
      db.operatorDown(Duration.ofMinutes(1)).seconds(10);
    }

    assertThat(db.reason()).isEqualTo("RolledOut");
  }

  @Test
  void aRestartBetweenTwoChecksAddsNothing() {
    World db = pausing(HTTP.replace("5", "45"));

    assertPausesFor(db.operatorDown(Duration.ofSeconds(20)), 18, 22);
  }

  @Test
  void aPauseWithNoChecksRunsOnIfItsPodStaysReady() {
    assertThat(pausing("").operatorDown(LONG).seconds(2).reason()).isEqualTo("RolledOut");
  }

  @Test
  void aPauseStartsAgainIfItsPodWasLostUnseen() {
    World db = pausing("");

    db.lose("db-2").kubernetes().kubernetes().kubernetes().operatorDown(LONG);

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.seconds(58).reason()).isEqualTo("StepPaused");
    assertThat(db.seconds(5).reason()).isEqualTo("RolledOut");
  }

  @Test
  void aPauseThatWasOverIsNotRepeatedWhileItsApprovalIsAwaited() {
    World db = pausing(HTTP).edit(spec -> spec.rollout(STEP_WITH_APPROVAL));
    assertThat(db.seconds(70).reason()).isEqualTo("AwaitingApproval");

    assertThat(db.operatorDown(LONG).seconds(1).approve().seconds(2).reason())
        .isEqualTo("RolledOut");
  }

  @Test
  void aDeploymentsPauseGoesOnToo() {
    DeploymentWorld web =
        new DeploymentWorld(
            spec -> spec.rollout(STEP_WITH_APPROVAL).rollout("checks: [%s]".formatted(RUN)));
    web.edit(spec -> spec.image(Spec.NEXT)).rounds(25);

    assertThat(web.operatorDown(LONG).rounds(15).reason()).isEqualTo("StepPaused");
    assertThat(web.elapse(Duration.ofSeconds(61)).rounds(15).reason())
        .isEqualTo("AwaitingApproval");
  }
}
