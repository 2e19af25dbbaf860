package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.kube.ApiType;
import dev.refloat.model.ConfigEdits;
import dev.refloat.model.DataJudge;
import dev.refloat.model.Fields;
import dev.refloat.model.Snapshotter;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;

/**
 * Ends a story with a good release, with the command release, or with a delete. No pod may then be
 * left with a finalizer.
 */
final class StoryEnding {
  private final StatefulSetStory story;
  private final World db;

  StoryEnding(StatefulSetStory story) {
    this.story = story;
    this.db = story.db;
  }

  void play(long seed) {
    db.evictor.giveUp();
    story.endLingering();
    db.watches.heal();
    db.store.timeToStop = Duration.ZERO;
    int ending = Math.floorMod(seed, 9);
    boolean ended =
        (ending == 0 && deleteNamespace())
            || (ending == 1 && deleteResource())
            || (ending == 2 && release());
    if (!ended) {
      mendEverything();
      rollOutGoodRelease();
      requireRest();
    }
    assertThat(db.store.pods())
        .filteredOn(pod -> !pod.at("/metadata/finalizers").isEmpty())
        .extracting(pod -> Fields.name(pod) + pod.at("/metadata/finalizers"))
        .as("pods with a finalizer")
        .isEmpty();
  }

  private boolean deleteNamespace() {
    db.endings.alsoJudgeCreation = pod -> {};
    db.deleteNamespace().rounds(10);
    return true;
  }

  /** Returns false if a record would outlive the resource. */
  private boolean deleteResource() {
    db.seconds(2);
    if (story.has(Trait.VOLUMES) || story.hasRecord()) {
      return false;
    }
    db.endings.alsoJudgeCreation = pod -> {};
    db.afterWrite = () -> {};
    db.user.deleteResource();
    db.pass();
    return true;
  }

  /**
   * With the operator down, so that the command must lift the finalizers itself. Returns false if
   * it has to wait for the operator.
   */
  private boolean release() {
    boolean awaitsApproval = db.seconds(2).reason().equals("AwaitingApproval");
    AdoptionRunner.Outcome outcome = db.user.release(db::kubernetes);
    if (outcome.result() != AdoptionRunner.Result.DONE) {
      assertThat(outcome.steps()).as(outcome.problem()).isEmpty();
      return false;
    }
    db.endings.alsoJudgeCreation = pod -> {};
    db.endings.unseenTrouble = true;
    List<String> ended = List.copyOf(db.endings.ended);
    if (awaitsApproval) {
      assertThat(db.kubernetes().kubernetes().endings.ended)
          .as("what Kubernetes takes after release")
          .isEqualTo(ended);
    }
    return true;
  }

  private void mendEverything() {
    db.app.sick.clear();
    db.app.failingHooks.clear();
    db.store.frozen = false;
    story.changeCopies(0);
    story.changeDriver(0);
    if (story.has(Trait.NODES)) {
      World.THREE_NODES.forEach(db::startNode);
    }
    story.config.ifPresent(ConfigEdits::editLastTime);
  }

  private void rollOutGoodRelease() {
    // This image reads any data, also what a release has converted.
    db.edit(
        spec ->
            spec.paused(false)
                .replicas(3)
                .image(DataJudge.CONVERTS + "-final")
                .spec("{recovery: {retry: last}, progressDeadlineSeconds: null}"));
    story.releases.retried();
    for (int turn = 0; turn < 80 && (turn == 0 || !db.workload().isReady()); turn++) {
      electIfLeaderIsDown();
      db.rounds(30);
      story.releases.approve();
      db.elapse(Duration.ofSeconds(25));
    }
    assertThat(db.workload().isReady())
        .as("a good release arrives: %s", db.workload().status())
        .isTrue();
  }

  private void electIfLeaderIsDown() {
    List<String> healthy =
        db.store.pods().stream().filter(Fields::healthy).map(Fields::name).toList();
    if (!healthy.isEmpty() && db.app.leaders.stream().noneMatch(healthy::contains)) {
      StatefulSetStory.only(db.app.leaders, healthy.get(0));
    }
  }

  private void requireRest() {
    assertThat(db.rounds(5).store.helpers()).isEmpty();
    assertThat(db.workload().status().updatedReplicas()).isEqualTo(3);
    if (story.has(Trait.MEMBERSHIP)) {
      assertThat(db.app.members).containsExactly("db-0", "db-1", "db-2");
    }
    story.config.ifPresent(ConfigEdits::requireOneCopyLeft);
    // The notes of a drain that was given up lapse by time.
    db.elapse(Duration.ofSeconds(100)).rounds(10);
    int changes = db.store.changes();
    assertThat(db.pass().store.changes()).as("a pass at rest writes nothing").isEqualTo(changes);
    if (story.has(Trait.VOLUMES)) {
      requireStorageAtRest();
    }
  }

  private void requireStorageAtRest() {
    assertThat(db.snapshots.all()).allMatch(Snapshotter::isReady);
    db.volumes.requireNoTraceOfAMove();
    assertThat(db.store.all(ApiType.CLAIM).stream().map(Fields::name).map(db.volumes::dataOf))
        .as("the data that was replaced, on retired PVCs")
        .containsAll(db.volumes.judge.replaced);
  }
}
