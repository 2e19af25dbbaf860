package dev.refloat.feature.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.fixture.Spec;
import dev.refloat.model.ConfigEdits;
import dev.refloat.model.ConfigJudge;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import dev.refloat.model.UserCommands;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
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

/**
 * A Deployment's step and check, crossed with scaling, lost pods, a deleted Deployment, a recreate,
 * abort, undo, release, and edits of a ConfigMap.
 */
@Tag("config")
class DeploymentReleasesPropertyTest {
  enum Action {
    RELEASE,
    SCALE,
    LOSE_POD,
    DELETE,
    ABORT,
    UNDO,
    PAUSE,
    APPROVE,
    DYING_PASS,
    ROUNDS,
    TIME,
    RECREATE,
    CONFIG
  }

  record Move(Action action, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Action.class)),
            Tuple.of(1, Arbitraries.of(Action.APPROVE, Action.ROUNDS, Action.CONFIG)),
            Tuple.of(3, Arbitraries.of(Action.RELEASE, Action.SCALE)));
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 40).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(160)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 24, seed = "2029", edgeCases = EdgeCasesMode.NONE)
  void noReleaseGoesBeyondItsStep(@ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    boolean readsConfig = new Random(seed).nextInt(3) == 0;
    DeploymentWorld web =
        new DeploymentWorld(
            spec ->
                (readsConfig ? ConfigMaps.reading(spec) : spec)
                    .spec("recovery: {autoRollback: %s}".formatted(seed % 2 == 0))
                    .spec("template: {metadata: {labels: {tier: front}}}")
                    .rollout(
                        "{steps: [{replicas: 1, approval: true}], checks: [{name: well, httpGet:"
                            + " {port: 80}, failureLimit: 2}]}"));
    Optional<ConfigEdits> config = readsConfig ? Optional.of(judgedConfig(web)) : Optional.empty();
    if (seed % 3 != 0) {
      web.watches.lagByChance(seed);
    }
    for (Move move : moves) {
      play(web, config, move);
      assertThat(web.mostUnapproved)
          .as("the pods of a release that nobody approved, after %s", move)
          .isLessThanOrEqualTo(1);
    }
    web.watches.heal();
    if (seed % 5 == 0) {
      assertThat(web.rounds(30).user.release(web::kubernetes).result())
          .isEqualTo(AdoptionRunner.Result.DONE);
      assertThat(web.kubernetes().kubernetes().extraPods()).isEmpty();
    } else {
      config.ifPresent(ConfigEdits::editLastTime);
      assertThat(web.edit(spec -> spec.paused(false).replicas(3).image("app:final")).settle())
          .as(web::message)
          .isTrue();
      assertThat(web.rounds(3).extraPods()).isEmpty();
      config.ifPresent(ConfigEdits::requireOneCopyLeft);
    }
    assertThat(web.mostUnapproved).isLessThanOrEqualTo(1);
    return List.of(new Stories.Outcome("more than the last rollout", web.rolloutsLetGo > 1, 10));
  }

  private static ConfigEdits judgedConfig(DeploymentWorld web) {
    ConfigJudge judge = new ConfigJudge(web.store, Kind.DEPLOYMENT);
    web.afterWrite = judge::look;
    return new ConfigEdits(web.store, web.watches, judge, web::rounds);
  }

  private static void play(DeploymentWorld web, Optional<ConfigEdits> config, Move move) {
    int choice = move.choice();
    switch (move.action()) {
      case RELEASE ->
          web.edit(
                  spec ->
                      spec.image(
                          choice % 6 == 0
                              ? Spec.SICK
                              : choice % 6 == 1 ? Spec.CRASHING : "app:r" + choice))
              .rounds(choice % 3);
      case SCALE -> web.edit(spec -> spec.replicas(choice % 5)).rounds(choice % 3);
      case LOSE_POD -> web.losePod(choice % 3);
      case DELETE -> {
        web.watches.heal();
        web.rounds(3);
        if (choice % 2 == 0) {
          web.user.deleteChild();
        } else {
          web.user.orphanChild();
        }
      }
      case RECREATE ->
          web.edit(
                  spec ->
                      spec.spec(
                          "selector: {matchLabels: {tier: %s}}"
                              .formatted(choice % 2 == 0 ? "front" : "null")))
              .rounds(choice % 12);
      case CONFIG -> {
        config.ifPresent(edits -> edits.play(choice));
        web.rounds(choice / 4);
      }
      case ABORT -> web.user.abort();
      case UNDO -> web.edit(spec -> UserCommands.undo(spec, Spec.GOOD));
      case PAUSE -> web.edit(spec -> spec.paused(choice % 4 == 0));
      case APPROVE -> web.rounds(8).approve().rounds(choice % 8);
      case DYING_PASS -> web.passDyingAt(6 + choice % 20).kubernetes();
      case ROUNDS -> web.rounds(1 + choice % 8);
      case TIME -> web.elapse(Duration.ofSeconds(choice * 20L));
    }
  }
}
