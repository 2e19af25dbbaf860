package dev.refloat.core.status;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.PastRelease;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseHistoryTest {
  private static final String APPROVAL = "steps: [{replicas: 1, approval: true}]";

  private static List<PastRelease> history(World db) {
    return db.workload().status().history();
  }

  private static List<String> outcomes(World db) {
    return history(db).stream().map(release -> String.valueOf(release.outcome())).toList();
  }

  @Test
  void aReleaseIsUnderWayUntilItsLastStepAndKeepsItsApprovalAndChangeCause() {
    World db = World.running(spec -> spec.rollout(APPROVAL));

    db.edit(
            spec ->
                spec.image(NEXT)
                    .metadata("annotations: {kubernetes.io/change-cause: \"faster\\nindex\"}"))
        .seconds(10);
    assertThat(outcomes(db)).containsExactly("null", "Succeeded");

    assertThat(db.approve().settle()).isTrue();
    assertThat(outcomes(db)).containsExactly("Succeeded", "Succeeded");
    PastRelease release = history(db).get(0);
    assertThat(release.revision()).isEqualTo(db.workload().status().updateRevision());
    assertThat(release.changeCause()).isEqualTo("faster index");
    assertThat(release.approvals()).extracting(PastRelease.Approval::step).containsExactly(1);
    assertThat(release.endedAt()).isGreaterThan(release.startedAt());
  }

  @Test
  void aFullPromotionApprovesTheStepThatWaits() {
    World db = World.running(spec -> spec.rollout(APPROVAL)).setImage(NEXT).seconds(10);

    assertThat(db.promote().settle()).isTrue();

    assertThat(history(db).get(0).approvals())
        .extracting(PastRelease.Approval::step)
        .containsExactly(1);
  }

  @Test
  void anAbortIsOneEventAndItsRevertIsNoRelease() {
    World db = World.running(spec -> spec.rollout(APPROVAL)).setImage(NEXT).seconds(10);

    assertThat(db.user.abort()).isTrue();
    assertThat(outcomes(db.seconds(30))).containsExactly("Aborted", "Succeeded");
    assertThat(db.events).filteredOn(event -> event.startsWith("RolledBack")).hasSize(1);

    assertThat(db.setImage(GOOD).settle()).isTrue();
    assertThat(outcomes(db)).containsExactly("Aborted", "Succeeded");
  }

  @Test
  void aRollbackHasItsCauseAndARetryIsAReleaseOfItsOwn() {
    World db =
        World.running(spec -> spec.spec("recovery: {autoRollback: true}"))
            .setImage(UNPULLABLE)
            .seconds(10)
            .elapse(Duration.ofHours(1))
            .seconds(30);
    assertThat(outcomes(db)).containsExactly("RolledBack", "Succeeded");
    assertThat(history(db).get(0).cause()).contains("made no progress");
    assertThat(db.events).filteredOn(event -> event.startsWith("RolledBack")).hasSize(1);

    db.edit(spec -> spec.spec("recovery: {retry: again}")).seconds(10);
    assertThat(outcomes(db)).containsExactly("null", "RolledBack", "Succeeded");
  }

  @Test
  void aReleaseThatAnotherOvertakesIsSupersededAndTenAreKept() {
    World db = World.running(spec -> spec.rollout(APPROVAL)).setImage(NEXT).seconds(10);

    assertThat(db.setImage(GOOD).settle()).isTrue();
    assertThat(outcomes(db)).containsExactly("Succeeded", "Superseded", "Succeeded");

    for (int tag = 10; tag < 20; tag++) {
      db.setImage("app:" + tag).seconds(2);
    }
    assertThat(outcomes(db)).hasSize(10).startsWith("null").endsWith("Superseded");
  }

  @Test
  void scalingAndARecreateAreNoRelease() {
    World db = World.running(spec -> spec.rollout(APPROVAL));

    for (int replicas : List.of(5, 0, 3)) {
      assertThat(db.edit(spec -> spec.replicas(replicas)).settle()).isTrue();
    }
    assertThat(db.edit(spec -> spec.policy("Parallel")).settle()).isTrue();

    assertThat(outcomes(db)).containsExactly("Succeeded");
  }
}
