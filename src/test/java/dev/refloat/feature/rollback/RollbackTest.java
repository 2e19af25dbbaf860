package dev.refloat.feature.rollback;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** When a StatefulSet is rolled back, and to which template. The model has no Deployments. */
class RollbackTest {
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  private final World db = World.running(RollbackTest::rollingBack);

  private static Spec rollingBack(Spec spec) {
    return spec.replicas(2).spec("recovery: {autoRollback: true}");
  }

  @Test
  void aFailureAtTheLastPodRollsAllPodsBackAndARevertEndsTheStall() {
    db.setImage(CRASHING).rounds(8).actAs("db-1", NEXT).rounds(8);
    assertThat(db.images()).containsExactly(CRASHING, CRASHING);

    assertRolledBackAtTheDeadline();

    db.endings.ended.clear();
    assertThat(db.setImage(GOOD).settle()).isTrue();
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void flappingReadinessDoesNotHoldTheDeadlineOff() {
    Runnable flap = () -> db.actAs("db-1", GOOD).rounds(4).actAs("db-1", CRASHING).rounds(4);
    db.setImage(CRASHING).rounds(8);
    // The first time that it is Ready is progress.
    flap.run();

    db.elapse(DEADLINE.dividedBy(2));
    flap.run();
    assertThat(rollbacks()).isZero();
    db.elapse(DEADLINE.dividedBy(2)).rounds(5);
    assertThat(rollbacks()).isOne();
  }

  @Test
  void aFixThatArrivesAtTheDeadlineGetsAClockOfItsOwn() {
    db.setImage(CRASHING).rounds(8).elapse(DEADLINE.multipliedBy(2));

    assertThat(db.setImage(NEXT).settle()).isTrue();

    assertThat(db.images()).containsExactly(NEXT, NEXT);
    assertThat(rollbacks()).isZero();
  }

  @Test
  void statusSaysThatThereIsNoGoodTemplateToReturnTo() {
    World first = new World(1).edit(spec -> rollingBack(spec).image(CRASHING));

    first.rounds(8).elapse(DEADLINE).rounds(3);

    assertThat(first.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(first.message()).contains("no earlier template that is known to be good");
  }

  @Test
  void podsThatCrashOutsideARolloutCauseNoRollback() {
    assertThat(db.setImage(NEXT).settle()).isTrue();

    db.actAs("db-0", CRASHING).actAs("db-1", CRASHING).rounds(3);
    db.elapse(DEADLINE.multipliedBy(2)).rounds(5);

    assertThat(db.reason()).isEqualTo("PodNotReady");
    assertThat(db.images()).containsExactly(NEXT, NEXT);
  }

  @Test
  void aTemplateThatCameUpWhileTheOperatorWasDownIsTheOneToReturnTo() {
    assertThat(db.setImage(NEXT).settle()).isTrue();
    db.setImage(GOOD).pass();
    for (int step = 0; step < 10; step++) {
      db.controller.sync();
      db.kubelet();
    }
    assertThat(db.images()).containsExactly(GOOD, GOOD);

    db.setImage(CRASHING).rounds(8);

    assertRolledBackAtTheDeadline();
  }

  @Test
  void aTemplateThatArrivedAtZeroReplicasStillHasToProveItself() {
    assertThat(db.edit(spec -> spec.replicas(0).image(CRASHING)).settle()).isTrue();

    db.edit(spec -> spec.replicas(2)).rounds(8);

    assertRolledBackAtTheDeadline();
  }

  private void assertRolledBackAtTheDeadline() {
    assertThat(rollbacks()).isZero();

    db.elapse(DEADLINE).rounds(20).elapse(Duration.ofSeconds(20)).rounds(20);

    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.images()).containsExactly(GOOD, GOOD);
    assertThat(db.workload().status().availableReplicas()).isEqualTo(2);
  }

  private long rollbacks() {
    return db.events.stream().filter(event -> event.startsWith("TemplateRestored")).count();
  }

  @Test
  void aNewReleaseGetsTheTimeToShowThatItBringsTheCure() {
    World db =
        World.running(spec -> spec.spec("releaseDigest: a")).setImage(Spec.CRASHING).rounds(6);
    assertThat(db.elapse(Duration.ofHours(1)).rounds(2).reason())
        .isEqualTo("ProgressDeadlineExceeded");

    assertThat(db.edit(spec -> spec.spec("releaseDigest: b")).pass().reason())
        .isEqualTo("PodNotReady");
    assertThat(db.elapse(Duration.ofHours(1)).rounds(2).reason())
        .isEqualTo("ProgressDeadlineExceeded");
  }
}
