package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that random stories have found where features meet, each told in a few steps. */
class FoundByStoriesTest {
  @Test
  void aRecreateThatWaitsForAPodOnAStoppedNodeStallsAtTheDeadline() {
    World db = World.onThreeNodes(1, spec -> spec);
    String node = db.nodeOf("db-2");
    db.stopNode(node).lose("db-2").edit(spec -> spec.policy("Parallel")).seconds(5);

    db.elapse(Duration.ofSeconds(601)).seconds(2);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("recreate", "db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }

  @Test
  void aReseedDoesNotKeepAReleaseFromReplacingTheCanaryThatItWaitsFor() {
    World db =
        World.storing(
            1,
            spec ->
                spec.policy("Parallel")
                    .rollout(
                        "{steps: [{replicas: 1}], checks: [{name: well, httpGet: {port: 80}}]}"));
    assertThat(db.setImage(Spec.SICK).seconds(5).reason()).isEqualTo("CheckFailing");
    db.user.reseed("db-0");
    db.seconds(5);

    assertThat(db.setImage(Spec.NEXT).settle()).as(db::message).isTrue();

    assertThat(db.volumes.judge.drops).containsExactly("reseed db-0");
  }

  @Test
  void aPodThatRanAPromotedReleaseWhichCrashedDoesNotWakeOnTheOlderTemplate() {
    World db =
        World.running(spec -> spec.replicas(2).rollout("steps: [{replicas: 1, approval: true}]"));
    db.setImage(Spec.CRASHING).seconds(5).promote().seconds(5);
    assertThat(db.images()).containsExactly(Spec.CRASHING, Spec.CRASHING);

    db.edit(spec -> spec.replicas(0)).seconds(5).setImage(Spec.NEXT).seconds(5);

    assertThat(db.edit(spec -> spec.replicas(1)).seconds(5).images()).containsExactly(Spec.NEXT);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aScaleDownThatWaitsForAPodOnAStoppedNodeStallsAtTheDeadline(int replicas) {
    World db = World.onThreeNodes(1, spec -> spec);
    String node = db.nodeOf("db-2");
    db.stopNode(node).edit(spec -> spec.replicas(replicas)).seconds(5);

    db.elapse(Duration.ofSeconds(601)).seconds(2);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("scale-down", "db-2", node);
    assertThat(db.startNode(node).settle()).as(db::message).isTrue();
  }

  @Test
  void aStoppedCanaryDoesNotKeepItsSwapFromEndingWhileALowerPodCrashes() {
    World db =
        World.storing(
            1,
            spec ->
                spec.copying()
                    .rollout(
                        "{steps: [{replicas: 1, approval: true}], leader: {httpGet: {port: 80,"
                            + " path: /leader}}}"));
    StatefulSetStory.only(db.app.leaders, "db-2");
    db.edit(spec -> spec.image(Spec.CRASHING).claim("spec: {storageClassName: other}"));
    for (int round = 0;
        round < 500 && db.store.pods().stream().noneMatch(Fields::deleting);
        round++) {
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }
    db.actAs("db-0", Spec.CRASHING).seconds(90);

    db.edit(spec -> spec.image("app:3").policy("Parallel").rollout("steps: null"));
    assertThat(db.settle()).as(db::message).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aPodThatIsAddedAgainInAPauseDoesNotReturnOnTheOldTemplate(int replicas) {
    World db = World.running(spec -> spec.rollout("{}")).setImage(Spec.CRASHING).seconds(3);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.CRASHING);
    db.edit(spec -> spec.paused(true).replicas(replicas)).seconds(5);
    List<String> started = db.starts();

    db.edit(spec -> spec.image(Spec.NEXT).replicas(3)).seconds(5);

    assertThat(started).contains("db-2 " + Spec.NEXT).doesNotContain("db-2 " + Spec.GOOD);
  }

  @Test
  void anOldPodThatIsLostAsAnApprovedReleaseIsOvertakenReturnsOld() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    db.setImage(Spec.NEXT).seconds(3).store.timeToStop = Duration.ofSeconds(5);
    db.lose("db-0").approve().rounds(3).setImage("app:3");
    for (int pass = 0;
        pass < 10 && !db.set().at("/spec/template").toString().contains("app:3");
        pass++) {
      db.pass();
    }

    db.elapse(Duration.ofSeconds(6)).kubernetes().kubernetes().kubernetes();

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
  }

  @Test
  void aPodThatHasWaitedLongForTheGateLeavesItsSuccessorTheWholeDeadline() {
    World db =
        World.running(
            spec ->
                spec.rollout("leader: {httpGet: {port: 80, path: /leader}}")
                    .spec("recovery: {autoRollback: true}"));
    db.app.leaders.clear();
    assertThat(db.setImage(Spec.NEXT).seconds(3).images()).containsOnly(Spec.GOOD);
    db.elapse(Duration.ofSeconds(585)).store.timeToStop = Duration.ofSeconds(20);

    db.app.leaders.add("db-0");
    db.seconds(120);

    assertThat(db.images()).as(db::message).containsOnly(Spec.NEXT);
  }

  @Test
  void aPromotedReleaseThatIsNotYetAvailableWakesFromZeroAsItWas() {
    World db =
        World.running(spec -> spec.replicas(1).rollout("{steps: [{replicas: 1, approval: true}]}"));
    db.setImage(Spec.NEVER_READY).seconds(3).promote().seconds(3);

    List<String> started = db.edit(spec -> spec.replicas(0)).seconds(3).starts();

    db.edit(spec -> spec.replicas(1)).seconds(3);

    assertThat(started).containsOnly("db-0 " + Spec.NEVER_READY);
  }

  @Test
  void thePodsBelowThePartitionOfAPromotedReleaseAreSnapshottedToo() {
    World db =
        World.storing(
            1,
            spec ->
                spec.snapshots("{}")
                    .partition(2)
                    .rollout("{steps: [{replicas: 1, approval: true}]}"));
    db.setImage(Spec.NEXT).seconds(20).promote().seconds(5);

    assertThat(db.edit(spec -> spec.partition(0)).settle()).as(db::message).isTrue();

    assertThat(db.snapshots.all()).hasSize(3);
  }

  /** These need a race, or too many steps to tell. A line has the story as a failure prints it. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/stories/found.csv", delimiter = '|', maxCharsPerColumn = 10_000)
  void aStoryThatBrokeAGuaranteeNoLongerDoes(String what, long seed, String traits, String moves) {
    StatefulSetStory story =
        new StatefulSetStory(
            Stream.of(traits.split(", ")).map(Trait::valueOf).collect(Collectors.toSet()), seed);

    assertThatNoException()
        .isThrownBy(
            () ->
                StatefulSetPropertyTest.play(
                    story, Stream.of(moves.split(", ")).map(Move::parse).toList(), seed));
  }

  @Test
  void anOldPodThatIsLostBesideACrashingCanaryDoesNotPutOffTheRollback() {
    World db = World.running(spec -> spec.rollout("{}").spec("recovery: {autoRollback: true}"));
    db.setImage(Spec.CRASHING).seconds(3).elapse(Duration.ofSeconds(500));
    db.store.timeToStop = Duration.ofSeconds(2);

    db.lose("db-0").seconds(5).elapse(Duration.ofSeconds(100)).seconds(2);

    assertThat(db.reason()).isEqualTo("RolledBack");
  }

  @Test
  void aRevertWaitsForASwapWhoseStoppedPodHasAnothersFinalizerAndIsThenMovedBack() {
    World db =
        World.storing(
            1, spec -> spec.copying().replicas(1).claim("spec: {storageClassName: fixed}"));
    db.patch(db.store.pods().get(0), "metadata: {finalizers: [example.com/keep]}");
    String set =
        Fields.uid(
            db.edit(spec -> spec.claim("spec: {storageClassName: other}")).seconds(90).set());

    db.edit(spec -> spec.claim("spec: {storageClassName: fixed}")).seconds(10);

    assertThat(db.reason()).isEqualTo("MigrationHeld");
    assertThat(db.message()).contains("example.com/keep");
    assertThat(Fields.uid(db.set())).isEqualTo(set);
    db.patch(db.store.pods().get(0), "metadata: {finalizers: null}");
    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(db.writes).filteredOn("DELETE persistentvolumeclaims/data-db-0"::equals).hasSize(2);
  }
}
