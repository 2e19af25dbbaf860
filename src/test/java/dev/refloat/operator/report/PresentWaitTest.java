package dev.refloat.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cli.inspect.Summary;
import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The last column of the table of workloads. */
class PresentWaitTest {
  private static final String TWO_APPROVALS =
      "steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]";

  private static long hoursWaited(World db) {
    return Duration.between(Summary.of(db.workload()).since().orElseThrow(), db.store.now)
        .toHours();
  }

  @Test
  void eachApprovalIsAWaitOfItsOwnAlthoughTheStateStaysReconciling() {
    World db = World.running(spec -> spec.rollout(TWO_APPROVALS)).setImage(Spec.NEXT).seconds(5);
    assertThat(hoursWaited(db.elapse(Duration.ofHours(3)).seconds(1))).isEqualTo(3);

    db.approve().seconds(5).elapse(Duration.ofHours(1)).seconds(1);

    assertThat(Summary.of(db.workload()).step()).isEqualTo("2/2");
    assertThat(hoursWaited(db)).isEqualTo(1);
  }

  @Test
  void aPauseAtRestHasItsTimeUntilItEnds() {
    World db = World.running(spec -> spec).elapse(Duration.ofHours(5));

    db.edit(spec -> spec.paused(true)).seconds(2).elapse(Duration.ofHours(2)).seconds(1);
    assertThat(hoursWaited(db)).isEqualTo(2);

    assertThat(Summary.of(db.edit(spec -> spec.paused(false)).seconds(2).workload()).since())
        .isEmpty();
  }

  @Test
  void aSpecThatNoOperatorHasSeenWaitsForTheOperator() {
    World db = World.running(spec -> spec).setImage(Spec.NEXT);

    assertThat(Summary.of(db.workload()).waitsFor()).isEqualTo("the operator");
  }
}
