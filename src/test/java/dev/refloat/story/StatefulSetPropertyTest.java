package dev.refloat.story;

import static dev.refloat.story.Move.Action.APPROVE;
import static dev.refloat.story.Move.Action.CONFIG;
import static dev.refloat.story.Move.Action.DRAIN_POD;
import static dev.refloat.story.Move.Action.DRIVER;
import static dev.refloat.story.Move.Action.DYING_PASSES;
import static dev.refloat.story.Move.Action.LOSE_POD;
import static dev.refloat.story.Move.Action.MOVE;
import static dev.refloat.story.Move.Action.NODE;
import static dev.refloat.story.Move.Action.OUTAGE;
import static dev.refloat.story.Move.Action.PAUSE;
import static dev.refloat.story.Move.Action.RECREATE;
import static dev.refloat.story.Move.Action.RELEASE;
import static dev.refloat.story.Move.Action.RESEED;
import static dev.refloat.story.Move.Action.RESIZE;
import static dev.refloat.story.Move.Action.RESTORE;
import static dev.refloat.story.Move.Action.ROUNDS;
import static dev.refloat.story.Move.Action.SCALE;
import static dev.refloat.story.Move.Action.SECONDS;
import static dev.refloat.story.Move.Action.TIME;
import static dev.refloat.story.Move.Action.UNDO;

import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import dev.refloat.model.Stories.Outcome;
import dev.refloat.model.World;
import dev.refloat.story.Move.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** Crosses all that a StatefulSet can have ({@link Trait}) with all that may happen to it. */
@Tag("steps")
@Tag("checks")
@Tag("leader")
@Tag("config")
@Tag("migration")
@Tag("snapshots")
class StatefulSetPropertyTest {
  @Provide
  Arbitrary<Set<Trait>> traits() {
    return Trait.byChance();
  }

  /**
   * A calm story gives each edit the time to arrive. In a hectic one, edits overtake each other.
   */
  @Provide
  Arbitrary<List<Move>> moves() {
    Arbitrary<Action> calm =
        Arbitraries.frequencyOf(
            Tuple.of(4, Arbitraries.of(Action.class)),
            Tuple.of(2, Arbitraries.of(RELEASE, SCALE, LOSE_POD, DRAIN_POD)),
            Tuple.of(2, Arbitraries.of(RESIZE, CONFIG, MOVE, NODE, DRIVER, RESTORE)),
            Tuple.of(2, Arbitraries.of(APPROVE, DYING_PASSES, TIME)),
            Tuple.of(2, Arbitraries.of(ROUNDS, SECONDS)));
    Arbitrary<Action> hectic =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Action.class)),
            Tuple.of(2, Arbitraries.of(LOSE_POD, UNDO, PAUSE, RECREATE, APPROVE, MOVE, CONFIG)),
            Tuple.of(3, Arbitraries.of(RELEASE, RESIZE)),
            Tuple.of(1, Arbitraries.just(OUTAGE)),
            Tuple.of(4, Arbitraries.just(SCALE)));
    Arbitrary<Action> aboutData =
        Arbitraries.frequencyOf(
            Tuple.of(2, Arbitraries.of(Action.class)),
            Tuple.of(4, Arbitraries.of(RELEASE, MOVE, RESEED, RESEED, RESTORE, NODE, DRIVER)),
            Tuple.of(5, Arbitraries.of(APPROVE, ROUNDS, SECONDS, DYING_PASSES, TIME, OUTAGE)));
    return Arbitraries.frequencyOf(
        Tuple.of(2, movesOf(calm, 70)),
        Tuple.of(1, movesOf(aboutData, 60)),
        Tuple.of(3, movesOf(hectic, 240)));
  }

  private static Arbitrary<List<Move>> movesOf(Arbitrary<Action> actions, int longest) {
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 40).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMaxSize(longest)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 48, seed = "2029", edgeCases = EdgeCasesMode.NONE)
  void noGuaranteeIsBrokenAndNoFinalizerIsLeft(
      @ForAll("traits") Set<Trait> traits, @ForAll("moves") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(new StatefulSetStory(traits, seed), moves, seed));
  }

  static List<Outcome> play(StatefulSetStory story, List<Move> moves, long seed) {
    story.play(new Move(DRIVER, seed % 3 == 0 ? 1 : 0));
    story.play(new Move(story.has(Trait.IN_PLACE) && seed % 2 == 0 ? RESIZE : RELEASE, 2));
    story.play(new Move(ROUNDS, 30));
    moves.forEach(story::play);
    List<Outcome> outcomes = outcomesSoFar(story);
    new StoryEnding(story).play(seed);
    return outcomes;
  }

  /** Each counts among the stories that can have it. */
  private static List<Outcome> outcomesSoFar(StatefulSetStory story) {
    World db = story.db;
    List<Outcome> outcomes = new ArrayList<>();
    outcomes.add(new Outcome("a drained pod", !db.evictor.evicted.isEmpty(), 5));
    if (story.has(Trait.STEPS)) {
      outcomes.add(new Outcome("a pinned pod", story.sawPinnedPod, 20));
      outcomes.add(
          new Outcome("a pod that returned in a release", story.releases.judgedReturns > 0, 40));
    }
    if (story.has(Trait.IN_PLACE)) {
      outcomes.add(new Outcome("a resize", wrote(db, ".*/resize"), 15));
    }
    if (story.has(Trait.VOLUMES)) {
      outcomes.add(
          new Outcome("a swapped PVC", wrote(db, "DELETE persistentvolumeclaims/data-db-."), 5));
    }
    story.snapshots.ifPresent(
        judge -> outcomes.add(new Outcome("a snapshot", judge.snapshotted > 0, 25)));
    story.config.ifPresent(
        edits ->
            outcomes.add(new Outcome("a release of config", edits.judge().copiesSeen() > 1, 15)));
    return outcomes;
  }

  private static boolean wrote(World db, String pattern) {
    return db.writes.stream().anyMatch(write -> write.matches(pattern));
  }
}
