package dev.refloat.feature.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.feature.canary.ReleaseStory.Action;
import dev.refloat.feature.canary.ReleaseStory.Move;
import dev.refloat.model.Fields;
import dev.refloat.model.LongRun;
import dev.refloat.model.SnapshotJudge;
import dev.refloat.model.Snapshotter;
import dev.refloat.model.Stories;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * The stories of releases, on a set with snapshots whose driver is by turns quick, slow and broken.
 */
@Tag("leader")
@Tag("migration")
@Tag("snapshots")
class SnapshotStoriesPropertyTest {
  @Provide
  Arbitrary<List<Move>> stories() {
    return ReleaseStory.moves(
        Arbitraries.frequencyOf(
            Tuple.of(3, Arbitraries.of(Action.class)),
            Tuple.of(
                2, Arbitraries.of(Action.SCALE, Action.LOSE_POD, Action.RELEASE, Action.RELEASE)),
            Tuple.of(
                4,
                Arbitraries.of(
                    Action.APPROVE,
                    Action.ROUNDS,
                    Action.ROUNDS,
                    Action.DYING_PASSES,
                    Action.TIME))),
        45);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 16, seed = "2031", edgeCases = EdgeCasesMode.NONE)
  void noPodReachesAReleaseWithoutItsSnapshotsAndNoFinalizerIsLeft(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    ReleaseStory story = new ReleaseStory(seed, seed % 3 == 0, true);
    World db = story.db;
    SnapshotJudge judge = new SnapshotJudge(db);
    Random dice = new Random(seed);
    db.store.timeToStop = Duration.ofSeconds(seed % 2 == 0 ? 0 : 1);
    story.play(new Move(Action.RELEASE, 2));
    for (Move move : moves) {
      changeDriver(db, dice);
      if (db.reason().equals("SnapshotFailed") && dice.nextBoolean()) {
        // The judge of releases would count a pod that is taken anew as one that never arrives.
        db.store.pods().stream()
            .filter(pod -> !Fields.deleting(pod))
            .forEach(pod -> story.judge.excuse(Fields.name(pod)));
        db.edit(spec -> spec.spec("recovery: {retry: '%d'}".formatted(dice.nextInt())));
      }
      story.play(move);
      judge.look();
    }
    db.evictor.giveUp();
    db.watches.heal();
    db.snapshots.fails = claim -> false;
    db.snapshots.timeToCut = Duration.ZERO;
    db.snapshots.timeToBeReady = Duration.ZERO;
    db.store.timeToStop = Duration.ZERO;
    story.endWithGoodRelease();

    assertThat(db.store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "snapshot"));
    assertThat(db.snapshots.all()).allMatch(Snapshotter::isReady);
    return List.of(
        new Stories.Outcome("a snapshot", judge.snapshotted > 0, 80),
        new Stories.Outcome("a failed snapshot", judge.sawFailure(), 5));
  }

  private static void changeDriver(World db, Random dice) {
    if (dice.nextInt(4) == 0) {
      boolean broken = dice.nextInt(3) == 0;
      db.snapshots.fails = claim -> broken;
      db.snapshots.timeToCut = Duration.ofSeconds(dice.nextInt(2) * 10L);
      db.snapshots.timeToBeReady = Duration.ofSeconds(dice.nextInt(2) * 10L);
    }
    if (db.reason().equals("Snapshotting") && dice.nextInt(3) == 0) {
      db.elapse(Duration.ofMinutes(2));
    }
  }
}
