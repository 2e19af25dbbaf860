package dev.refloat.feature.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scaling that Kubernetes does by itself arrives, or is Stalled by its deadline. */
class ScalingDeadlineTest {
  private static World atRest(String fields) {
    return World.onThreeNodes(1, spec -> spec.spec(fields))
        .elapse(Duration.ofSeconds(100))
        .seconds(1);
  }

  private static World after(World db, int seconds) {
    return db.seconds(3).elapse(Duration.ofSeconds(seconds)).seconds(2);
  }

  @ParameterizedTest
  @CsvSource({"'{}', OrderedReady", "'{}', Parallel", "'rollout: {}', Parallel"})
  void aScaleDownThatWaitsForACrashingPodStallsAndSoDoesARecreateBehindIt(
      String fields, String nextPolicy) {
    World db = atRest(fields).actAs("db-0", Spec.CRASHING);
    db.edit(spec -> spec.replicas(2)).seconds(3).edit(spec -> spec.policy(nextPolicy));
    assertThat(after(db, 500).reason()).isIn("PodNotReady", "Recreating");

    assertThat(after(db, 100).reason()).isEqualTo("ProgressDeadlineExceeded");

    assertThat(db.message()).contains("scale-down", "db-0", "crashes", "kubectl -n model logs");
    assertThat(db.actAs("db-0", Spec.GOOD).settle()).as(db::message).isTrue();
  }

  @Test
  void aRecreateThatWaitsForASurplusPodOnAStoppedNodeStalls() {
    World db = atRest("{}");
    String node = db.nodeOf("db-2");
    db.stopNode(node).edit(spec -> spec.replicas(2)).seconds(3);

    assertThat(after(db.edit(spec -> spec.policy("Parallel")), 601).reason())
        .isEqualTo("ProgressDeadlineExceeded");

    assertThat(db.message()).contains("db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }

  @Test
  void aRecreateThatWaitsForAnEarlierOneStalls() {
    World db = atRest("{}");
    String node = db.nodeOf("db-2");
    db.stopNode(node).lose("db-2").edit(spec -> spec.policy("Parallel")).seconds(5);

    assertThat(after(db.edit(spec -> spec.policy("OrderedReady")), 601).reason())
        .isEqualTo("ProgressDeadlineExceeded");

    assertThat(db.message()).contains("db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void aScaleUpWhosePodFindsNoNodeStallsAndCausesNoRollback(int from) {
    World db = atRest("recovery: {autoRollback: true}").edit(spec -> spec.replicas(from));
    World.THREE_NODES.forEach(db.seconds(3)::cordon);

    assertThat(after(db.edit(spec -> spec.replicas(4)), 601).reason())
        .isEqualTo("ProgressDeadlineExceeded");

    assertThat(db.message()).contains("scale-up", "db-" + from, "cannot be scheduled");
    World.THREE_NODES.forEach(db::startNode);
    assertThat(db.settle()).as(db::message).isTrue();
  }

  @Test
  void aCountThatKeepsChangingDoesNotHoldTheDeadlineOff() {
    World db = atRest("{}");
    World.THREE_NODES.forEach(db::cordon);

    for (int count : List.of(5, 6, 5)) {
      after(db.edit(spec -> spec.replicas(count)), 250);
    }

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aRecreateThatStallsBehindAHeldReleaseNamesTheRule() {
    World db = atRest("rollout: {}").actAs("db-0", Spec.CRASHING);
    db.edit(spec -> spec.partition(1).replicas(2)).seconds(3);

    after(db.edit(spec -> spec.image(Spec.NEXT).policy("Parallel")), 601);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("db-0", "Rule ");
  }

  @Test
  void aDeploymentsScaleUpHasArrivedThoughAnOlderPodCrashes() {
    DeploymentWorld web = new DeploymentWorld(spec -> spec.replicas(2));
    web.elapse(Duration.ofSeconds(100)).rounds(3).crashPod(0).rounds(3);

    web.edit(spec -> spec.replicas(3)).rounds(5).elapse(Duration.ofSeconds(601)).rounds(3);

    assertThat(web.reason()).isEqualTo("PodNotReady");
  }

  @Test
  void eachPodThatComesUpIsProgress() {
    World db = World.running(spec -> spec.policy("Parallel"));
    List<String> added = List.of("db-3", "db-4", "db-5");
    db.edit(spec -> spec.replicas(6)).pass().kubernetes();
    added.forEach(pod -> db.actAs(pod, Spec.NEVER_READY));

    for (String pod : added) {
      assertThat(after(db, 400).reason()).isIn("RollingOut", "PodNotReady");
      db.actAs(pod, Spec.GOOD);
    }
  }

  @Test
  void aPodThatFailsAfterTheScaleUpHasArrivedHasNoDeadline() {
    World db = atRest("{}");
    assertThat(db.edit(spec -> spec.replicas(4)).settle()).isTrue();

    assertThat(after(db.actAs("db-3", Spec.CRASHING), 601).reason()).isEqualTo("PodNotReady");
  }

  @Test
  void aSurplusPodMayTakeItsWholeGracePeriod() {
    World db = atRest("{}");
    db.store.timeToStop = Duration.ofHours(1);
    db.edit(spec -> spec.replicas(2)).seconds(1);
    db.patch(
        db.store.pods().get(2),
        "metadata: {deletionTimestamp: '%s'}".formatted(db.store.now.plusSeconds(3600)));

    assertThat(after(db, 1800).reason()).isEqualTo("RollingOut");
  }

  @Test
  void aDeploymentWhoseAddedPodCrashesStalls() {
    DeploymentWorld web = new DeploymentWorld(spec -> spec.replicas(1));
    web.elapse(Duration.ofSeconds(100)).rounds(3).edit(spec -> spec.replicas(2));
    web.pass().kubernetes().crashPod(1).rounds(5);

    assertThat(web.elapse(Duration.ofSeconds(601)).rounds(3).reason())
        .isEqualTo("ProgressDeadlineExceeded");

    assertThat(web.message()).contains("scale-up", "crashes");
    assertThat(web.losePod(1).settle()).as(web::message).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "'50%'"})
  void aDeploymentsScaleUpAtAStepStallsOnlyIfAnAddedPodFails(String canaries) {
    DeploymentWorld web =
        new DeploymentWorld(
            spec ->
                spec.replicas(1)
                    .spec("recovery: {autoRollback: true}")
                    .rollout("steps: [{replicas: %s, approval: true}]".formatted(canaries)));
    web.elapse(Duration.ofSeconds(100)).edit(spec -> spec.image(Spec.NEXT)).rounds(15);

    web.edit(spec -> spec.replicas(2)).rounds(10).elapse(Duration.ofSeconds(601)).rounds(3);
    assertThat(web.reason()).isEqualTo("AwaitingApproval");

    web.edit(spec -> spec.replicas(3));
    for (int round = 0; round < 10 && web.ownPods().size() < 3; round++) {
      web.rounds(1);
    }
    web.crashPod(2).rounds(10).elapse(Duration.ofSeconds(601)).rounds(3);

    assertThat(web.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(web.message()).contains("scale-up", "crashes");
    assertThat(web.losePod(2).rounds(5).reason()).isEqualTo("AwaitingApproval");
  }
}
