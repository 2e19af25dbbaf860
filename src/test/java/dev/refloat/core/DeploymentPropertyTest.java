package dev.refloat.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Random stories of a Deployment under watches that lag and break. {@link DeploymentWorld} judges
 * each write.
 */
class DeploymentPropertyTest {
  enum Event {
    RELEASE,
    REVERT,
    SCALE,
    PAUSE,
    APPROVE,
    DELETE_CLAIM,
    RESTORE_CLAIM,
    CRASH_POD,
    LOSE_POD,
    PASS,
    DYING_PASS,
    KUBERNETES,
    ROUNDS,
    TIME
  }

  record Move(Event event, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Event> events =
        Arbitraries.oneOf(
            Arbitraries.of(Event.class),
            Arbitraries.of(Event.RELEASE, Event.APPROVE, Event.PASS, Event.ROUNDS, Event.ROUNDS));
    return Combinators.combine(events, Arbitraries.of(IntStream.range(0, 60).boxed().toList()))
        .as(Move::new)
        .list()
        .ofSize(60);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 60, seed = "2811")
  void noRolloutBeginsAgainstARuleAndAGoodSpecArrives(
      @ForAll("stories") List<Move> story, @ForAll long seed) {
    Stories.play(
        () -> {
          DeploymentWorld web =
              new DeploymentWorld(
                  spec ->
                      seed % 2 == 0
                          ? spec
                          : spec.rollout(
                              "{trialPod: true, steps: [{replicas: 1, approval: true}]}"));
          web.watches.lagByChance(seed);
          story.forEach(move -> play(web, move));
          int letGo = web.rolloutsLetGo;

          web.watches.heal();
          web.restoreClaim().edit(spec -> spec.paused(false).image("app:final"));
          assertThat(web.settle()).as(web::message).isTrue();
          return List.of(new Stories.Outcome("a rollout that was let go", letGo > 0, 30));
        });
  }

  private static void play(DeploymentWorld web, Move move) {
    int choice = move.choice();
    switch (move.event()) {
      case RELEASE ->
          web.edit(spec -> spec.image(choice % 5 == 0 ? Spec.CRASHING : "app:v" + choice));
      case REVERT -> web.edit(spec -> spec.image(Spec.GOOD));
      case SCALE -> web.edit(spec -> spec.replicas(1 + choice % 4));
      case PAUSE -> web.edit(spec -> spec.paused(choice % 3 == 0));
      case APPROVE -> web.approve();
      case DELETE_CLAIM -> web.deleteClaim();
      case RESTORE_CLAIM -> web.restoreClaim();
      case CRASH_POD -> web.crashPod(choice % 3);
      case LOSE_POD -> web.losePod(choice % 3);
      case PASS -> web.pass();
      case DYING_PASS -> web.passDyingAt(1 + choice % 12);
      case KUBERNETES -> web.kubernetes();
      case ROUNDS -> web.rounds(1 + choice % 8);
      case TIME -> web.elapse(Duration.ofSeconds(choice * 20L));
    }
  }
}
