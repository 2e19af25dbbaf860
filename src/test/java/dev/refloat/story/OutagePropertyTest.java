package dev.refloat.story;

import static dev.refloat.story.Move.Action.ABORT;
import static dev.refloat.story.Move.Action.CONFIG;
import static dev.refloat.story.Move.Action.LOSE_POD;
import static dev.refloat.story.Move.Action.MOVE;
import static dev.refloat.story.Move.Action.OUTAGE;
import static dev.refloat.story.Move.Action.RECREATE;
import static dev.refloat.story.Move.Action.RELEASE;
import static dev.refloat.story.Move.Action.RESEED;
import static dev.refloat.story.Move.Action.RESIZE;
import static dev.refloat.story.Move.Action.SCALE;
import static dev.refloat.story.Move.Action.SECONDS;
import static dev.refloat.story.Move.Action.UNDO;

import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import dev.refloat.model.Stories.Outcome;
import dev.refloat.story.Move.Action;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
 * A set at rest gets a change, the operator is away for minutes in the middle of that, and more is
 * asked for meanwhile. A long story is seldom at rest, and so seldom comes to this.
 */
@Tag("steps")
@Tag("checks")
@Tag("leader")
@Tag("config")
@Tag("migration")
@Tag("snapshots")
class OutagePropertyTest {
  @Provide
  Arbitrary<Set<Trait>> traits() {
    return Trait.byChance();
  }

  @Provide
  Arbitrary<List<Move>> moves() {
    return Combinators.combine(
            Stream.of(
                    oneOf(RECREATE, RECREATE, MOVE, SCALE, RESEED, RELEASE),
                    oneOf(RECREATE, MOVE, SCALE, RESIZE, CONFIG),
                    oneOf(OUTAGE),
                    oneOf(RELEASE, RELEASE, RELEASE, RESIZE, CONFIG, ABORT, UNDO),
                    oneOf(RELEASE, SCALE, RECREATE, LOSE_POD, RESEED, SECONDS),
                    oneOf(SECONDS),
                    oneOf(SECONDS),
                    oneOf(LOSE_POD, LOSE_POD, RESEED, SCALE),
                    oneOf(SECONDS))
                .toList())
        .as(List::copyOf);
  }

  private static Arbitrary<Move> oneOf(Action... actions) {
    return Combinators.combine(
            Arbitraries.of(actions), Arbitraries.of(IntStream.range(0, 40).boxed().toList()))
        .as(Move::new);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 100, seed = "2029", edgeCases = EdgeCasesMode.NONE)
  void noGuaranteeIsBroken(
      @ForAll("traits") Set<Trait> traits, @ForAll("moves") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(new StatefulSetStory(traits, seed), moves, seed));
  }

  private static List<Outcome> play(StatefulSetStory story, List<Move> moves, long seed) {
    boolean outageHitRecreateOrMove = false;
    for (Move move : moves) {
      story.play(move);
      outageHitRecreateOrMove |= move.action() == OUTAGE && story.hasRecord();
    }
    new StoryEnding(story).play(seed);
    return List.of(new Outcome("an outage in a recreate or a move", outageHitRecreateOrMove, 10));
  }
}
