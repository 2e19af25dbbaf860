package dev.refloat.feature.recovery;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.StandInNode;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recovery against the real controller. More of what it decides is tested on the model. */
class RecoveryIT extends ClusterTest {
  @Test
  void revertingABadImageFreesTheStuckPodAndNoOther() {
    App db = stage.running(statefulSet("db"));
    String before = db.childUid();
    db.setImage(UNPULLABLE).awaitBroken("db-2").startAfresh();

    db.setImage(GOOD).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-2");
    assertThat(db.childUid()).isNotEqualTo(before);
    assertThat(db.awaitEvent("StuckPodDeleted")).contains("db-2", "cannot pull image app:missing");
    assertNoLeftovers(db);
    assertAtRest();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RecreateSet", "ReplacePod"})
  void aCorrectedTemplateRollsOutOnePodAtATime(String strategy) {
    App db = stage.running(statefulSet("db").spec("recovery: {strategy: %s}".formatted(strategy)));
    String before = db.childUid();
    db.setImage(CRASHING).awaitBroken("db-2").startAfresh();

    db.setImage(NEXT).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-2", "db-1", "db-0");
    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(db.images()).containsOnly(NEXT);
    assertThat(db.childUid().equals(before)).isEqualTo(strategy.equals("ReplacePod"));
  }

  @Test
  void aBrokenFirstRevisionIsRecovered() {
    App db = stage.apply(statefulSet("db").image(UNPULLABLE)).awaitBroken("db-0");

    db.setImage(GOOD).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-0");
    assertThat(db.images()).containsExactly(GOOD, GOOD, GOOD);
  }

  @Test
  void anUnschedulablePodIsRecovered() {
    App db = stage.running(statefulSet("db"));
    db.edit(spec -> spec.pod("nodeSelector: {disk: gold}")).awaitBroken("db-2").startAfresh();
    assertThat(db.awaitReason(Reason.PodNotReady)).contains("db-2", "No node matches");

    db.edit(spec -> spec.pod("nodeSelector: null")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-2");
  }

  @Test
  void aPodThatNeverPassesItsProbeGoesAfterStuckAfterSeconds() {
    App db = stage.running(statefulSet("db").spec("recovery: {stuckAfterSeconds: 4}"));
    awaitImage(db.setImage(NEVER_READY), NEVER_READY).startAfresh();
    // The pod is older than stuckAfterSeconds before the fix comes.
    Await.untilAfter(db.pod("db-2").orElseThrow().meta().created().plusSeconds(5));
    Instant fixed = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    db.setImage(GOOD).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-2");
    assertThat(db.pod("db-2").orElseThrow().meta().created())
        .as("counted from the fix")
        .isAfterOrEqualTo(fixed.plusSeconds(4));
  }

  @Test
  void podZeroCrashingOnTheCurrentRevisionGetsTheFix() {
    App db = stage.running(statefulSet("db"));
    actAs("db-0", CRASHING);
    db.awaitBroken("db-0");

    db.setImage(NEXT).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-0", "db-2", "db-1");
    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @Test
  void thePartitionCountsFromTheFirstOrdinal() {
    App db = stage.running(statefulSet("db").spec("ordinals: {start: 5}").partition(1));
    actAs("db-5", CRASHING);
    db.awaitBroken("db-5").setImage(NEXT);

    assertLeftAlone(db, "below the partition");
  }

  @Test
  void aPodThatFailsOnTheWantedRevisionIsLeftAlone() {
    App db = stage.running(statefulSet("db").spec("recovery: {stuckAfterSeconds: 0}"));
    db.setImage(CRASHING).awaitBroken("db-2").startAfresh();

    assertLeftAlone(db, "logs db-2 -c ");
    assertAtRest();
  }

  @Test
  void aSlowStarterIsLeftAloneUntilItIsReady() {
    App db = stage.running(statefulSet("db"));
    awaitImage(db.setImage(NEVER_READY), NEVER_READY).startAfresh();

    db.setImage(GOOD);

    assertLeftAlone(db, "waits for pod db-2");
    actAs("db-2", GOOD);
    db.awaitReady();
    assertThat(db.events()).noneMatch(event -> event.startsWith("StuckPodDeleted"));
  }

  @Test
  void aPodOnALostNodeIsLeftAloneUntilTheNodeReturns() {
    String node = stage.namespace();
    StandInNode.setNode(stage.cluster(), node, true);
    App db =
        stage.running(
            statefulSet("db")
                .replicas(1)
                .pod("nodeSelector: {%s: %s}".formatted(StandInNode.HOSTNAME, node)));
    db.setImage(CRASHING).awaitBroken("db-0").startAfresh();
    StandInNode.setNode(stage.cluster(), node, false);

    db.setImage(GOOD);

    assertLeftAlone(db, "Node " + node + " is not Ready");
    StandInNode.setNode(stage.cluster(), node, true);
    db.awaitReady();
  }

  @Test
  void aPodThatWouldNotReturnIsLeftAlone() {
    App db = stage.running(statefulSet("db"));
    db.setImage(CRASHING).awaitBroken("db-2").startAfresh();
    actAs("db-0", CRASHING);
    db.awaitBroken("db-0").setImage(GOOD);

    assertLeftAlone(db, "before pod db-0");
    actAs("db-0", GOOD);
    assertThat(db.awaitReady().replacedPods()).containsExactly("db-2");
  }

  @Test
  void aParallelSetGetsItsFixToABrokenPodBehindAFailingOne() {
    App db = stage.running(statefulSet("db").policy("Parallel"));
    String before = db.childUid();
    actAs("db-0", CRASHING);
    db.awaitBroken("db-0").setImage(NEVER_READY);

    assertThat(db.awaitEvent("StuckPodDeleted")).contains("db-0", "because it is Parallel");
    assertThat(db.childUid()).isEqualTo(before);
  }

  @Test
  void aStuckPodThatTerminatesSlowlyIsReplacedAsSoonAsItIsGone() {
    App db = stage.running(statefulSet("db").replicas(1));
    db.setImage(CRASHING).awaitBroken("db-0");
    actAs("db-0", "crash linger");

    db.setImage(GOOD)
        .await(
            "to wait for the pod",
            () ->
                db.ready()
                    .filter(ready -> ready.message().contains("db-0 to terminate"))
                    .isPresent());
    assertThat(db.findChild()).as("the gap is short all the same").isPresent();
    actAs("db-0", CRASHING);

    assertNoLeftovers(db.awaitReady());
  }

  @Test
  void aRecoveryThatDidNotHelpBacksOff() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1).spec("recovery: {strategy: ReplacePod}"));
    db.setImage(CRASHING).awaitBroken("db-0").startAfresh();
    closing(
        new Policy(
            stage,
            "pods",
            review -> {
              if (review.operation().equals("CREATE")) {
                review
                    .object()
                    .withObject("/metadata/labels")
                    .put("controller-revision-hash", "elsewhere");
                review
                    .object()
                    .withObject("/metadata/annotations")
                    .put(StandInNode.ACTS_AS, CRASHING);
              }
            }));

    db.setImage(GOOD);

    assertThat(db.awaitReason(Reason.RecoveryBackOff)).contains("did not help, after 1 attempt");
    operator.restart();
    operator.awaitPasses();
    assertThat(db.replacedPods()).containsExactly("db-0");
  }

  private static App awaitImage(App app, String image) {
    return app.await("to run " + image, () -> app.images().contains(image));
  }

  private void assertLeftAlone(App app, String because) {
    String child = app.childUid();
    app.await(
        "to say: " + because,
        () -> app.ready().filter(ready -> ready.message().contains(because)).isPresent());
    app.awaitControllers();
    operator.awaitPasses();
    assertThat(app.replacedPods()).isEmpty();
    assertThat(app.childUid()).isEqualTo(child);
    assertThat(app.isReady()).isFalse();
  }
}
