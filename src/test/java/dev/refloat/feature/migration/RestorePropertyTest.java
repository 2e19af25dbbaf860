package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Application;
import dev.refloat.model.DataJudge;
import dev.refloat.model.Fields;
import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Releases that convert the data, and restores and reseeds, among lost pods and nodes, scaling,
 * pauses and an operator that dies. {@link DataJudge} judges that no write of a Ready pod is
 * dropped unasked, and {@link Volumes} that no volume is lost.
 */
@Tag("snapshots")
@Tag("steps")
@Tag("leader")
class RestorePropertyTest {
  enum Action {
    RELEASE,
    ABORT,
    RESTORE,
    RESEED,
    WITHDRAW,
    REPLICAS,
    POLICY,
    LOSE_POD,
    READY_FOR_A_MOMENT,
    PAUSE,
    BRAKE,
    NODE,
    SLOW_STORAGE,
    DYING_PASSES,
    ROUNDS
  }

  record Move(Action action, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(3, Arbitraries.of(Action.class)),
            Tuple.of(1, Arbitraries.of(Action.RELEASE, Action.RESTORE, Action.RESEED)),
            Tuple.of(3, Arbitraries.of(Action.ROUNDS, Action.DYING_PASSES)));
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 30).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMinSize(15)
        .ofMaxSize(25);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 30, seed = "3107")
  void noWriteOfAReadyPodIsDroppedUnaskedAndEachReplacedVolumeIsKept(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    World db =
        World.onThreeNodes(
            seed,
            spec ->
                spec.replicas(2)
                    .claim("spec: {storageClassName: zonal}")
                    .spec(
                        "{storage: {snapshots: {restoreOnRollback: true}}, progressDeadlineSeconds:"
                            + " 20, recovery: {autoRollback: true}}"));
    if (seed % 7 < 3) {
      db.edit(
          spec ->
              spec.rollout(
                  "{steps: [{replicas: 1, pauseSeconds: 5}], leader: {httpGet: {port: 80, path:"
                      + " /leader}, handover: {command: [step-down]}}}"));
      db.app.leaders.clear();
      db.app.leaders.add("db-1");
    }
    if (seed % 2 == 0) {
      db.tearReads(seed);
    }
    if (seed % 3 != 0) {
      db.watches.lagByChance(seed);
    }
    db.setImage(seed % 5 < 3 ? DataJudge.CONVERTS_AND_CRASHES : DataJudge.CONVERTS).seconds(3);
    moves.forEach(move -> play(db, move.action(), move.choice()));

    db.watches.heal();
    play(db, Action.SLOW_STORAGE, 0);
    World.THREE_NODES.forEach(db::startNode);
    db.edit(spec -> spec.paused(false).suspended(false)).seconds(10);
    // This image reads any data, so that every story can end Ready.
    db.edit(
            spec ->
                spec.image(DataJudge.CONVERTS + "-final")
                    .spec("{rollout: null, recovery: {autoRollback: false}}"))
        .settle();
    List<String> drops = db.volumes.judge.drops;
    MigrationTest.assertAtRest(db, -1);
    assertThat(ReseedTest.retiredData(db)).containsAll(db.volumes.judge.replaced);
    assertThat(db.store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "restore"));
    return List.of(
        new Stories.Outcome(
            "a restore", drops.stream().anyMatch(drop -> drop.startsWith("restore")), 25),
        new Stories.Outcome(
            "a reseed", drops.stream().anyMatch(drop -> drop.startsWith("reseed")), 20));
  }

  private static void play(World db, Action action, int choice) {
    String pod = "db-" + choice % 2;
    switch (action) {
      case RELEASE ->
          db.setImage(
              List.of(DataJudge.CONVERTS_AND_CRASHES, DataJudge.CONVERTS, Spec.GOOD, Spec.NEXT)
                  .get(choice % 4));
      case ABORT -> db.user.abort();
      case RESTORE -> UserCommands.unlessRefused(db.user::abortAndRestore);
      case RESEED -> UserCommands.unlessRefused(() -> db.user.reseed(pod));
      case WITHDRAW -> db.user.withdraw(choice % 2 == 0 ? Keys.RESEED : Keys.RESTORE);
      case REPLICAS -> db.edit(spec -> spec.replicas(1 + choice % 3));
      case POLICY -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
      case LOSE_POD -> db.lose(pod);
      case READY_FOR_A_MOMENT ->
          db.store
              .get(ApiType.POD, pod)
              .filter(
                  found ->
                      !Fields.deleting(found)
                          && found.at("/status").has("startedAt")
                          && Application.image(found).equals(DataJudge.CONVERTS_AND_CRASHES))
              .ifPresent(
                  found -> {
                    db.actAs(pod, DataJudge.CONVERTS).volumes.sync();
                    db.actAs(pod, DataJudge.CONVERTS_AND_CRASHES);
                  });
      case PAUSE -> db.edit(spec -> spec.paused(choice % 3 == 0));
      case BRAKE -> db.edit(spec -> spec.suspended(choice % 3 == 0));
      case NODE -> {
        String node = World.THREE_NODES.get(choice % 3);
        switch (choice / 3 % 4) {
          case 0 -> db.drain(node);
          case 1 -> db.deleteNode(node);
          default -> World.THREE_NODES.forEach(db::startNode);
        }
      }
      case SLOW_STORAGE -> {
        db.volumes.slow = choice % 3 == 1;
        db.snapshots.timeToBeReady = Duration.ofSeconds(choice % 3 == 2 ? 15 : 0);
      }
      case DYING_PASSES -> {
        for (int pass = 0; pass < 8; pass++) {
          db.passDyingAt(12 + (choice + pass * 5) % 24);
          db.kubernetes();
        }
      }
      case ROUNDS -> {
        for (int round = 0; round <= choice; round++) {
          db.rounds(1).elapse(Duration.ofSeconds(1));
        }
      }
    }
  }
}
