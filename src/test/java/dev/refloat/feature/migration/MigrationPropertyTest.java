package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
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
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Random edits of storage among lost pods and nodes, drains, scaling, failing copies and an
 * operator that dies. {@link Volumes} judges that no data is lost, and {@link PodEndings} that no
 * healthy pod goes against the rules or with no node to return to.
 */
class MigrationPropertyTest {
  enum Action {
    SIZE,
    CLASS,
    REPLICAS,
    IMAGE,
    POLICY,
    LOSE_POD,
    CRASH_POD,
    COPIES,
    MIGRATION,
    PAUSE,
    BRAKE,
    NODE,
    GUARD,
    DYING_PASSES,
    ROUNDS
  }

  record Move(Action action, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Action.class)),
            Tuple.of(1, Arbitraries.of(Action.ROUNDS, Action.DYING_PASSES)));
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 30).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMinSize(15)
        .ofMaxSize(30);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 40, seed = "8812")
  void noPodStartsOnTheWrongDataAndEveryMoveEnds(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    World db =
        World.onThreeNodes(
            seed,
            spec ->
                spec.copying()
                    .replicas(2)
                    .spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"));
    if (seed % 2 == 0) {
      db.tearReads(seed);
    }
    db.edit(spec -> spec.size("1Gi"));
    if (seed % 3 != 0) {
      db.watches.lagByChance(seed);
    }
    moves.forEach(move -> play(db, move.action(), move.choice()));
    db.watches.heal();
    boolean swapped =
        db.writes.stream()
            .anyMatch(write -> write.matches("DELETE persistentvolumeclaims/data-db-."));

    play(db, Action.COPIES, 0);
    World.THREE_NODES.forEach(db::startNode);
    play(db, Action.GUARD, 0);
    db.edit(
        spec ->
            spec.paused(false)
                .suspended(false)
                .image("app:final")
                .spec("{storage: {migration: Copy}, recovery: {retry: last}}"));
    db.settle();

    MigrationTest.assertAtRest(db, -1);
    assertThat(db.workload().status().warnings())
        .extracting("reason")
        .doesNotContain("ClaimDiffers");
    return List.of(new Stories.Outcome("a claim that was swapped on the way", swapped, 25));
  }

  private static void play(World db, Action action, int choice) {
    switch (action) {
      case SIZE -> db.edit(spec -> spec.size(1 + choice % 3 + "Gi"));
      case CLASS ->
          db.edit(
              spec ->
                  spec.claim(
                      "spec: {storageClassName: %s}"
                          .formatted(
                              List.of("fixed", "other", "local", "zonal", "zonal-now")
                                  .get(choice % 5))));
      case REPLICAS -> db.edit(spec -> spec.replicas(choice % 4));
      case IMAGE -> db.setImage("app:v" + choice);
      case POLICY -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
      case LOSE_POD -> db.lose("db-" + choice % 2);
      case CRASH_POD -> {
        if (db.store.get(ApiType.POD, "db-" + choice % 2).filter(Fields::healthy).isPresent()) {
          db.actAs("db-" + choice % 2, Spec.CRASHING);
        }
      }
      case COPIES -> {
        db.volumes.firstCopyEnds = choice % 5 == 1 ? 90 : 0;
        db.volumes.finalCopyEnds = choice % 5 == 2 ? 23 : 0;
        db.volumes.slow = choice % 5 == 3;
      }
      case MIGRATION ->
          db.edit(
              spec -> spec.spec(choice % 2 == 0 ? "storage: null" : "storage: {migration: Copy}"));
      case PAUSE -> db.edit(spec -> spec.paused(choice % 3 == 0));
      case BRAKE -> db.edit(spec -> spec.suspended(choice % 3 == 0));
      case NODE -> {
        String node = World.THREE_NODES.get(choice % 3);
        switch (choice / 3 % 5) {
          case 0 -> db.drain(node);
          case 1 -> db.stopNode(node);
          case 2 -> db.deleteNode(node);
          default -> World.THREE_NODES.forEach(db::startNode);
        }
      }
      case GUARD ->
          db.store.all(ApiType.CLAIM).stream()
              .filter(claim -> !Fields.deleting(claim) && Fields.name(claim).matches("data-db-."))
              .forEach(
                  claim ->
                      db.patch(
                          claim,
                          "metadata: {finalizers: %s}"
                              .formatted(choice % 3 == 1 ? "[example.com/keep]" : "null")));
      case DYING_PASSES -> {
        for (int pass = 0; pass < 8; pass++) {
          db.passDyingAt(12 + (choice + pass * 5) % 20);
          db.controller.sync();
          db.collector.collect();
          db.kubelet();
        }
      }
      case ROUNDS -> {
        for (int round = 0; round <= choice; round++) {
          db.rounds(1).elapse(Duration.ofSeconds(3));
        }
      }
    }
  }
}
