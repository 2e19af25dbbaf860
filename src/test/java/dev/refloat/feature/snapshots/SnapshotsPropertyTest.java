package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.LongRun;
import dev.refloat.model.SnapshotJudge;
import dev.refloat.model.Stories;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Releases that no step or check guards, on nodes that fail, with a driver that fails, and an
 * operator that dies. {@code StatefulSetPropertyTest} has the releases in stages.
 */
@Tag("migration")
class SnapshotsPropertyTest {
  enum Action {
    RELEASE,
    SCALE,
    LOSE_POD,
    BREAK_POD,
    RECREATE,
    MOVE,
    ABORT,
    RETRY,
    PAUSE,
    DRIVER,
    NODE,
    DYING_PASSES,
    ROUNDS,
    TIME
  }

  record Move(Action action, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.oneOf(
            Arbitraries.of(Action.class),
            Arbitraries.of(Action.class),
            Arbitraries.of(Action.RELEASE, Action.DRIVER, Action.ROUNDS, Action.TIME));
    return Combinators.combine(actions, Arbitraries.integers().between(0, 39))
        .as(Move::new)
        .list()
        .ofMinSize(10)
        .ofMaxSize(40);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 24, seed = "2032", edgeCases = EdgeCasesMode.NONE)
  void everyPodReturnsAndNoneThatWasHeldReachesAReleaseWithoutItsSnapshots(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    Random dice = new Random(seed);
    World db = World.onThreeNodes(seed, spec -> first(spec, dice));
    SnapshotJudge judge = new SnapshotJudge(db);
    if (dice.nextBoolean()) {
      db.watches.lagByChance(seed);
    }
    db.snapshots.timeToCut = Duration.ofSeconds(dice.nextInt(2) * 10L);
    db.store.timeToStop = Duration.ofSeconds(dice.nextInt(2) * 5L);
    db.setImage(Spec.NEXT).rounds(dice.nextInt(10));
    for (Move move : moves) {
      play(db, move, dice);
      judge.look();
      db.rounds(move.choice() / 8);
    }

    db.watches.heal();

    requireNoPodIsHeldInVain(db);
    World.THREE_NODES.forEach(db::startNode);
    db.snapshots.fails = claim -> false;
    assertThat(db.edit(spec -> spec.paused(false).replicas(3).image("app:final")).settle())
        .as(db::message)
        .isTrue();
    assertThat(db.seconds(2).store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "snapshot"));
    return List.of(
        new Stories.Outcome("a snapshot", judge.snapshotted > 0, 80),
        new Stories.Outcome("a failed snapshot", judge.sawFailure(), 10));
  }

  private static Spec first(Spec spec, Random dice) {
    return (dice.nextBoolean() ? spec.plusClaim("logs") : spec)
        .copying()
        .snapshots("keep: " + (1 + dice.nextInt(2)))
        .policy(dice.nextBoolean() ? "Parallel" : "OrderedReady")
        .maxUnavailable(1 + dice.nextInt(3))
        .spec(dice.nextBoolean() ? "rollout: {}" : "{}")
        .spec("recovery: {autoRollback: %s}".formatted(dice.nextBoolean()));
  }

  private static void play(World db, Move move, Random dice) {
    int choice = move.choice();
    String pod = "db-" + choice % 3;
    switch (move.action()) {
      case RELEASE ->
          db.setImage(choice % 5 == 0 ? Spec.CRASHING : "app:r" + dice.nextInt(1_000_000));
      case SCALE -> db.edit(spec -> spec.replicas(choice % 5));
      case LOSE_POD -> db.lose(pod);
      case BREAK_POD ->
          db.store
              .get(ApiType.POD, pod)
              .filter(Fields::healthy)
              .ifPresent(any -> db.actAs(pod, Spec.CRASHING));
      case RECREATE -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
      case MOVE ->
          db.edit(
              spec ->
                  spec.claim(
                      "spec: {storageClassName: %s}"
                          .formatted(choice % 2 == 0 ? "fixed" : "other")));
      case ABORT -> db.user.abort();
      case RETRY -> db.edit(spec -> spec.spec("recovery: {retry: '%d'}".formatted(dice.nextInt())));
      case PAUSE -> db.edit(spec -> spec.paused(choice % 4 == 0));
      case DRIVER ->
          db.snapshots.fails =
              claim -> choice % 3 == 0 || (choice % 3 == 1 && claim.endsWith("-1"));
      case NODE -> changeNode(db, World.THREE_NODES.get(choice % 3), choice % 4);
      case DYING_PASSES ->
          IntStream.range(0, 8)
              .forEach(
                  pass -> {
                    db.passDyingAt(8 + (choice + pass * 5) % 22);
                    db.kubernetes();
                  });
      case ROUNDS -> db.rounds(1 + choice);
      case TIME -> db.elapse(Duration.ofSeconds(choice * 6L));
    }
  }

  private static void changeNode(World db, String node, int how) {
    World.THREE_NODES.forEach(db::startNode);
    switch (how) {
      case 0 -> db.drain(node);
      case 1 -> db.stopNode(node);
      case 2 -> db.deleteNode(node);
      default -> {}
    }
  }

  /** A hold ends within 40 s and two minutes. */
  private static void requireNoPodIsHeldInVain(World db) {
    List<String> held = ended(db);
    IntStream.range(0, 5).forEach(step -> db.rounds(20).elapse(Duration.ofSeconds(61)));
    assertThat(ended(db)).as(db::message).noneMatch(held::contains);
  }

  /** The UIDs of the held pods that their controller would create again at once. */
  private static List<String> ended(World db) {
    List<String> uids = new ArrayList<>();
    int index = 0;
    for (JsonNode pod : db.store.pods()) {
      if (!Fields.parallel(db.spec().object()) && !Fields.name(pod).equals("db-" + index++)) {
        break;
      }
      if (Fields.hasFinalizer(pod, "snapshot")
          && pod.path("metadata").has("deletionGracePeriodSeconds")) {
        uids.add(Fields.uid(pod));
      }
      if (!Fields.parallel(db.spec().object()) && !Fields.healthy(pod)) {
        break;
      }
    }
    return uids;
  }
}
