package dev.refloat.operator.execute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For each action that cannot be undone, a story in which the cache asks for it and the cluster no
 * longer does. Each is played twice. With an operator whose confirmations see no more than its
 * cache, the action is taken, which shows that the story can tell. With the real one it is not.
 */
class ConfirmationTest {

  /**
   * @param before leads up to the pass that would take the action
   * @param unseen what then happens, of which no watch tells
   * @param taken whether the action was taken
   */
  record Story(
      String name, Supplier<World> before, Consumer<World> unseen, Predicate<World> taken) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Story> stories() {
    Supplier<World> aboutToEvict =
        () ->
            until(
                World.running(Spec::gated).setImage(Spec.NEXT), db -> db.gate().equals("OnDelete"));
    Predicate<World> evicted =
        db -> db.writes.stream().anyMatch(write -> write.endsWith("/eviction"));
    Predicate<World> rollsOpen =
        db -> db.gate().equals("Open") && db.set().toString().contains(Spec.NEXT);
    return Stream.of(
        new Story(
            "an eviction, after the PVC was deleted",
            aboutToEvict,
            db -> db.deleteClaim("data-db-2"),
            evicted),
        new Story(
            "an eviction, after another pod has failed",
            aboutToEvict,
            db -> db.actAs("db-0", Spec.CRASHING),
            evicted),
        new Story(
            "an eviction, after its node was lost",
            aboutToEvict,
            db -> db.store.lostNodes.add("node-db-2"),
            evicted),
        new Story(
            "an eviction, after a pause",
            aboutToEvict,
            db -> db.edit(spec -> spec.paused(true)),
            evicted),
        new Story(
            "an eviction, after a freeze", aboutToEvict, db -> db.store.frozen = true, evicted),
        new Story(
            "the start of an open rollout, after a freeze",
            () -> known(World.running(spec -> spec).setImage(Spec.NEXT)),
            db -> db.store.frozen = true,
            rollsOpen),
        new Story(
            "the delete of a stuck pod, after its PVC was deleted",
            ConfirmationTest::aboutToRecover,
            db -> db.deleteClaim("data-db-0"),
            db -> !db.deletedPods().isEmpty()),
        new Story(
            "the start of an open rollout, after a PVC was deleted",
            () -> known(World.running(spec -> spec).setImage(Spec.NEXT)),
            db -> db.deleteClaim("data-db-1"),
            rollsOpen),
        new Story(
            "the start of an open rollout, after a budget was made",
            () -> known(World.running(spec -> spec).setImage(Spec.NEXT)),
            db -> db.protect("all", "minAvailable: 3").actAs("db-stranger-0", Spec.CRASHING),
            rollsOpen),
        new Story(
            "a change to OnDelete, after a pod was lost",
            () ->
                until(World.running(Spec::gated).setImage(Spec.NEXT), db -> db.gate().equals("3")),
            db -> db.lose("db-0").store.controllerLags = true,
            db -> db.gate().equals("OnDelete")),
        new Story(
            "a lower count, after it was taken back",
            () -> known(World.running(spec -> spec).edit(spec -> spec.replicas(1))),
            db -> db.edit(spec -> spec.replicas(3)),
            db -> Fields.replicas(db.set()) < 3),
        new Story(
            "the opening of a set, after another pause",
            () -> known(World.running(spec -> spec.paused(true)).edit(spec -> spec.paused(false))),
            db -> db.edit(spec -> spec.paused(true)),
            db -> db.gate().equals("Open")),
        new Story(
            "a leader's handover, after a pause",
            ConfirmationTest::aboutToHandOver,
            db -> db.edit(spec -> spec.paused(true)),
            db -> !db.store.helpers().isEmpty()),
        new Story(
            "the first Ready, after a pod has failed",
            () ->
                until(
                    World.running(spec -> spec).setImage(Spec.NEXT),
                    db ->
                        db.set()
                                .at("/status/currentRevision")
                                .equals(db.set().at("/status/updateRevision"))
                            && db.images().equals(List.of(Spec.NEXT, Spec.NEXT, Spec.NEXT))),
            db -> db.actAs("db-1", Spec.CRASHING),
            db -> db.workload().isReady()));
  }

  @ParameterizedTest
  @MethodSource("stories")
  void aStaleCacheDoesNotCauseTheAction(Story story) {
    World db = story.before().get();
    db.watches.stallAll();
    story.unseen().accept(db);

    assertThat(story.taken().test(db.pass())).isFalse();
  }

  @ParameterizedTest
  @MethodSource("stories")
  void theActionIsTakenIfTheConfirmationIsAsStaleAsTheCache(Story story) {
    World db = story.before().get();
    db.watches.stallAll();
    db.freezeReads();
    story.unseen().accept(db);

    Throwable judged = catchThrowable(db::pass);

    assertThat(judged instanceof AssertionError || story.taken().test(db)).isTrue();
  }

  @Test
  void theModelCatchesADeleteOnAStaleRead() {
    World db = aboutToRecover();
    db.watches.stallAll();
    db.freezeReads();

    assertThatThrownBy(() -> db.deleteClaim("data-db-0").pass())
        .hasMessageContaining("Refloat took db-0, whose claim goes with it");
  }

  @Test
  void aDeploymentIsNotResumedAfterItsClaimWasDeleted() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec)
            .edit(spec -> spec.paused(true).image(Spec.NEXT))
            .rounds(3);
    web.edit(spec -> spec.paused(false)).watches.stallAll();

    assertThat(web.deleteClaim().rounds(3).images()).containsOnly(Spec.GOOD);
    assertThat(web.message()).contains("PVC shared is Terminating");
  }

  @Tag("migration")
  @Test
  void aMoveLiftsItsFinalizersWithNoWordFromAnyWatch() {
    World db = World.storing(1, Spec::copying).edit(spec -> spec.size("1Gi"));
    until(db, moving -> moving.store.get(ApiType.REVISION, "db.migration.refloat").isPresent());
    db.watches.stallAll();

    until(
        db,
        moving ->
            moving.store.pods().stream()
                .anyMatch(pod -> !pod.at("/metadata/finalizers").isEmpty()));
    until(db, moving -> moving.store.get(ApiType.REVISION, "db.migration.refloat").isEmpty());

    assertThat(db.store.pods()).allMatch(pod -> pod.at("/metadata/finalizers").isEmpty());
    assertThat(db.claim("data-db-2").at("/spec/resources/requests/storage").asText())
        .isEqualTo("1Gi");
  }

  @Test
  void aPassSeesItsOwnWritesThoughNoWatchTellsOfThem() {
    World db =
        until(World.running(Spec::gated).setImage(Spec.NEXT), set -> set.gate().equals("OnDelete"));
    db.store.controllerLags = true;
    db.watches.stallAll();

    db.pass().pass();

    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.gate()).as("the partition, back for the pods that are left").isEqualTo("2");
  }

  private static World aboutToRecover() {
    World db =
        World.running(spec -> spec.replicas(1).spec("recovery: {strategy: ReplacePod}"))
            .setImage(Spec.CRASHING)
            .rounds(5);
    db.setImage(Spec.GOOD).pass().controller.sync();
    return db;
  }

  private static World aboutToHandOver() {
    Supplier<World> rolling =
        () ->
            World.running(
                    spec ->
                        spec.rollout(
                            "leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
                                + " [step-down]}}"))
                .setImage(Spec.NEXT);
    // A twin shows how many rounds there are before the one with the handover.
    World twin = rolling.get();
    int rounds = 0;
    for (; twin.store.helpers().isEmpty(); rounds++) {
      assertThat(rounds).as(twin::message).isLessThan(100);
      twin.pass();
      if (twin.store.helpers().isEmpty()) {
        twin.kubernetes();
      }
    }
    World db = rolling.get();
    IntStream.range(1, rounds).forEach(round -> db.pass().kubernetes());
    return db;
  }

  /** The cache gets the resource as it is, from a pass that reads it and gets no further. */
  private static World known(World db) {
    db.watches.readResource();
    return db;
  }

  private static World until(World db, Predicate<World> reached) {
    for (int round = 0; !reached.test(db); round++) {
      assertThat(round).as(db::message).isLessThan(100);
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }
    return db;
  }
}
