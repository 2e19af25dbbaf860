package dev.refloat.feature.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a way back waits for, and what it stops. */
class AbortTest {
  private static final String STEP = "steps: [{replicas: 2, approval: true}]";
  private static final String WELL = "checks: [{name: well, httpGet: {port: 80}}]";

  private static World atStep() {
    World db =
        World.running(spec -> spec.policy("Parallel").rollout(STEP).rollout(WELL))
            .setImage(Spec.NEXT)
            .seconds(2);
    db.endings.ended.clear();
    return db;
  }

  @Test
  void aRollbackWaitsForTheChecksOfThePodBeforeItUntilTheDeadline() {
    World db = atStep();
    db.app.sick.addAll(List.of("db-0", "db-2"));
    db.user.abort();

    db.seconds(30).assertBlocked("ChecksPass", "db-1");
    assertThat(db.message()).contains("Check well fails on pod db-2");

    assertThat(db.elapse(Duration.ofMinutes(10)).seconds(2).images()).containsOnly(Spec.GOOD);
    assertThat(db.events).anyMatch(event -> event.startsWith("RollbackNotChecked"));
  }

  @Test
  void aRollbackKeepsItsChecksAfterAnOutageOfTheOperator() {
    World db = atStep();
    db.app.sick.addAll(List.of("db-0", "db-2"));
    db.user.abort();

    db.seconds(30).operatorDown(Duration.ofHours(1)).seconds(30);

    db.assertBlocked("ChecksPass", "db-1");
    assertThat(db.elapse(Duration.ofMinutes(10)).seconds(2).images()).containsOnly(Spec.GOOD);
  }

  @Test
  void aPodThatFailsItsCheckOnTheFailedTemplateGoesBackAtOnce() {
    World db = atStep();
    db.app.sick.addAll(List.of("db-1", "db-2"));
    db.user.abort();

    assertThat(db.seconds(3).images()).containsOnly(Spec.GOOD);
  }

  @Test
  void thePodThatFailedTheReleaseGoesBackFirst() {
    World db = atStep();
    db.app.sick.add("db-1");
    db.approve().seconds(2).user.abort();

    assertThat(db.seconds(3).endings.ended).containsExactly("db-1");
  }

  @Test
  void undoToATemplateThatHadProvedItselfPassesNoStep() {
    World db = atStep().approve().seconds(3).setImage("app:3").seconds(3).approve().seconds(3);
    assertThat(db.reason()).isEqualTo("RolledOut");

    assertThat(db.edit(spec -> UserCommands.undo(spec, Spec.GOOD)).settle()).isTrue();
  }

  @Test
  void abortTakesBackARestartOfTheSet() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    db.patchSet(
            "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}")
        .seconds(2);
    // The controller takes the canary itself, since that is above the partition.
    db.store.templateEditedByHand = true;

    assertThat(db.user.abort()).isTrue();

    assertThat(db.settle()).isTrue();
    assertThat(db.endings.ended).containsOnly("db-2");
  }

  @Test
  void noFurtherPodGoesForTheServiceOfAnAbortedEdit() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    db.edit(spec -> spec.image(Spec.NEXT).spec("serviceName: other")).seconds(30).user.abort();

    assertThat(db.seconds(30).endings.ended).containsOnly("db-2");
    assertThat(db.message()).contains("no further pod goes");
    assertThat(db.setImage(Spec.GOOD).seconds(5).reason()).isEqualTo("AwaitingApproval");
  }

  @Tag("migration")
  @ParameterizedTest
  @ValueSource(strings = {Spec.GOOD, Spec.NEXT})
  void noFurtherPodMovesForAnAbortedEditAndItsRevertMovesTheFirstBack(String image) {
    World db =
        World.storing(1, spec -> spec.copying().rollout("steps: [{replicas: 1, approval: true}]"));
    assertThat(
            db.edit(spec -> spec.image(image).claim("spec: {storageClassName: other}"))
                .seconds(30)
                .reason())
        .isEqualTo("AwaitingApproval");

    assertThat(db.user.abort()).isTrue();

    assertThat(db.seconds(30).reason()).isEqualTo("RolledBack");
    assertThat(db.edit(spec -> spec.image(Spec.GOOD).copying()).settle()).isTrue();
    assertThat(db.endings.ended).containsOnly("db-2");
  }
}
