package dev.refloat.feature.migration;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.SICK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reseed waits for its peers' checks, and lets a release pass that may cure them. */
@Tag("checks")
class ReseedBehindFailingPeerTest {
  private static final String CHECKS = "checks: [{name: well, httpGet: {port: 80}}]";

  @ParameterizedTest
  @ValueSource(strings = {"db-0", "db-1", "db-2"})
  void aReleaseCuresThePeersBeforeThePodIsReseeded(String pod) {
    World db = World.storing(1, spec -> spec.image(SICK).rollout(CHECKS));
    db.user.reseed(pod);
    assertThat(db.seconds(5).reason()).isEqualTo("CheckFailing");

    assertThat(db.setImage(NEXT).settle()).as(db::message).isTrue();

    assertThat(db.volumes.judge.drops).containsExactly("reseed " + pod);
    assertThat(db.endings.ended.subList(0, 2)).doesNotContain(pod);
  }

  @Test
  void theReseedStillWaitsIfTheReleaseDoesNotCureThePeerAndStallsWithAWayOut() {
    World db = World.storing(1, spec -> spec.rollout(CHECKS));
    db.app.sick.add("db-1");
    db.user.reseed("db-2");

    db.seconds(5).setImage(NEXT).seconds(60);

    assertThat(db.images()).containsExactly(GOOD, NEXT, GOOD);
    assertThat(db.message()).contains("Check well fails on pod db-1");
    assertThat(db.elapse(Duration.ofSeconds(601)).seconds(15).reason())
        .isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("db-1", "promote --full");
    assertThat(db.volumes.judge.drops).isEmpty();
    assertThat(db.promote().seconds(30).images()).containsOnly(NEXT);
  }

  @Test
  void aPodThatMayMerelyBeStartingStillWaitsForItsPeers() {
    World db = World.storing(1, spec -> spec.rollout(CHECKS));
    db.app.sick.add("db-0");
    db.user.reseed("db-2");

    db.seconds(5).actAs("db-2", Spec.NEVER_READY).seconds(20);

    assertThat(db.volumes.judge.drops).isEmpty();
    db.app.sick.clear();
    assertThat(db.seconds(40).volumes.judge.drops).containsExactly("reseed db-2");
  }

  @Test
  void aFailingPeerThatStartsAgainWithThePodHasNotPassed() {
    World db = World.storing(1, spec -> spec.spec("podManagementPolicy: Parallel").rollout(CHECKS));
    db.app.sick.add("db-0");
    db.user.reseed("db-1");

    db.seconds(5).actAs("db-0", Spec.NEVER_READY).actAs("db-1", Spec.NEVER_READY).seconds(20);

    assertThat(db.volumes.judge.drops).isEmpty();
    assertThat(db.message()).contains("db-0");
    assertThat(db.elapse(Duration.ofMinutes(10)).seconds(20).volumes.judge.drops)
        .containsExactly("reseed db-1");
  }

  @Tag("steps")
  @Test
  void anAbortTakesTheCanaryBackWithItsDataWhileItsReseedWaits() {
    World db =
        World.storing(
            1, spec -> spec.rollout(CHECKS).rollout("steps: [{replicas: 1, approval: true}]"));
    db.setImage(NEXT).seconds(5).app.sick.add("db-0");
    db.user.reseed("db-2");

    assertThat(db.seconds(5).user.abort()).isTrue();

    assertThat(db.seconds(30).images()).as(db::message).containsOnly(GOOD);
    assertThat(db.volumes.judge.drops).isEmpty();
  }

  @Tag("steps")
  @Test
  void aPeerThatRecoversWhileTheReleaseAwaitsApprovalLetsTheReseedGoOn() {
    World db =
        World.storing(
            1, spec -> spec.rollout(CHECKS).rollout("steps: [{replicas: 1, approval: true}]"));
    db.setImage(NEXT).seconds(5).app.sick.add("db-1");
    db.user.reseed("db-0");
    assertThat(db.seconds(30).volumes.judge.drops).isEmpty();
    assertThat(db.message()).contains("reseed of pod db-0 waits for pod db-1, which fails");

    db.app.sick.clear();

    assertThat(db.seconds(60).volumes.judge.drops).containsExactly("reseed db-0");
    assertThat(db.images()).containsExactly(GOOD, GOOD, NEXT);
  }
}
