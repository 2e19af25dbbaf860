package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;

/** How many pods go at once on a server that drops a StatefulSet's maxUnavailable. */
class BatchTest {

  private static Spec twelve(Spec spec) {
    return spec.policy("Parallel").replicas(12).maxUnavailable(4);
  }

  @Test
  void aBatchTakesTheHighestPodsAndNoOtherFollowsIfTheyDoNotComeUp() {
    World db = World.running(BatchTest::twelve);

    db.setImage(Spec.NEVER_READY).rounds(20);

    assertThat(db.endings.ended).containsExactlyInAnyOrder("db-11", "db-10", "db-9", "db-8");
  }

  @Test
  void aPodThatIsAlreadyDownCountsAgainstTheBatch() {
    World db = World.running(spec -> twelve(spec).partition(1)).actAs("db-0", Spec.CRASHING);

    db.setImage(Spec.NEVER_READY).rounds(20);
    assertThat(db.endings.ended).containsExactlyInAnyOrder("db-11", "db-10", "db-9");

    db.endings.ended.forEach(pod -> db.actAs(pod, Spec.GOOD));
    db.setImage(Spec.NEXT).rounds(60);
    assertThat(db.workload().status().updatedReplicas()).isEqualTo(11);
    assertThat(db.endings.ended).doesNotContain("db-0");
  }
}
