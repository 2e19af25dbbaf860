package dev.refloat.feature.migration;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.ReseedPlan;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A reseed carries no release past its step. */
@Tag("steps")
class ReseedAtAStepTest {
  private static World db(int replicas) {
    return World.storing(
        1,
        spec ->
            spec.copying().replicas(replicas).rollout("steps: [{replicas: 1, approval: true}]"));
  }

  private static ReseedPlan plan(World db, String pod) {
    return ReseedPlan.of(History.read(db.store, db.workload()), pod, false);
  }

  private static void assertEndsAfterApproval(World db, String pod) {
    assertThat(db.approve().seconds(30).settle()).as(db::message).isTrue();
    assertThat(db.volumes.judge.drops).containsExactly("reseed " + pod);
  }

  @Test
  void afterASlowRecreateThePodIsReseededOnItsOldTemplate() {
    World db = db(2).holdGap(spec -> spec).operatorDown(Duration.ofMinutes(2));
    db.setImage(NEXT).endGap().seconds(15);

    db.user.reseed("db-0");

    assertThat(db.seconds(15).images()).containsExactly(GOOD, NEXT);
    assertThat(db.volumes.judge.drops).containsExactly("reseed db-0");
  }

  @Test
  void aPodThatCouldOnlyReturnWithAnAddedPvcWaitsForTheStep() {
    World db = db(2).edit(spec -> spec.plusClaim("logs").image(NEXT)).seconds(25);
    assertThat(db.images()).as(db::message).containsExactly(NEXT, GOOD);
    assertThat(plan(db, "db-0").waitsForRelease()).isFalse();
    assertThat(plan(db, "db-1").waitsForRelease()).isTrue();

    db.user.reseed("db-1");

    assertThat(db.seconds(15).images()).containsExactly(NEXT, GOOD);
    assertThat(db.message()).contains("reseed of pod db-1 waits for the release");
    assertEndsAfterApproval(db, "db-1");
  }

  private static World withCanaryOfAnAddedPvc() {
    World db = db(3).edit(spec -> spec.plusClaim("logs").image(NEXT)).seconds(25);
    assertThat(db.images()).as(db::message).containsExactly(NEXT, GOOD, GOOD);
    return db;
  }

  @Test
  void theCanaryOfAnAddedPvcIsReseededWithNoApproval() {
    World db = withCanaryOfAnAddedPvc();

    db.user.reseed("db-0");

    assertThat(db.seconds(15).volumes.judge.drops).contains("reseed db-0");
    assertThat(db.images()).containsExactly(NEXT, GOOD, GOOD);
  }

  @Test
  void aWaitingReseedDoesNotBlockAnAbortAndRunsAfterTheRevert() {
    World db = withCanaryOfAnAddedPvc();
    db.user.reseed("db-2");

    db.seconds(5).user.abort();
    assertThat(db.seconds(25).images()).as(db::message).containsOnly(GOOD);

    db.edit(spec -> spec.minusClaim("logs").image(GOOD).spec("allowClaimRemoval: [logs]"));
    assertThat(db.seconds(40).settle()).as(db::message).isTrue();
    assertThat(db.volumes.judge.drops).containsExactly("reseed db-2");
  }

  @Test
  void aPodThatWouldReturnWithANewServiceWaitsForTheStep() {
    World db = db(2).edit(spec -> spec.spec("serviceName: other")).seconds(25);
    assertThat(db.reason()).isEqualTo("AwaitingApproval");

    db.user.reseed("db-0");

    assertThat(db.seconds(15).endings.ended).hasSize(1);
    assertEndsAfterApproval(db, "db-0");
  }

  @Test
  void aPodOnAnOvertakenReleaseWaitsForTheStep() {
    World db =
        World.storing(1, spec -> spec.rollout("steps: [{replicas: 2, approval: true}]"))
            .setImage("app:overtaken")
            .seconds(5);
    db.edit(spec -> spec.image(NEXT).rollout("steps: [{replicas: 1, approval: true}]")).seconds(5);
    assertThat(db.images()).containsExactly(GOOD, "app:overtaken", NEXT);

    db.user.reseed("db-1");

    assertThat(db.seconds(15).images()).containsExactly(GOOD, "app:overtaken", NEXT);
    assertEndsAfterApproval(db, "db-1");
  }
}
