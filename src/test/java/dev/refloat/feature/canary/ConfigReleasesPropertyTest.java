package dev.refloat.feature.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.model.ConfigJudge;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.LongRun;
import dev.refloat.model.ModelWatches;
import dev.refloat.model.Store;
import dev.refloat.model.Stories;
import dev.refloat.model.World;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntConsumer;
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
 * Edits of a ConfigMap, crossed with the stories of releases of both kinds. Its source and its
 * copies are deleted too, and Kubernetes prunes the history.
 */
@Tag("config")
@Tag("leader")
@Tag("migration")
class ConfigReleasesPropertyTest {

  enum Action {
    EDIT,
    BREAK,
    REVERT,
    QUIET,
    DELETE_SOURCE,
    DELETE_COPY,
    PRUNE_HISTORY,
    OTHER
  }

  /** The choice also picks the action of the release's own story. */
  record Move(Action action, int other, int choice) {}

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(2, Arbitraries.of(Action.class)),
            Tuple.of(2, Arbitraries.of(Action.EDIT, Action.QUIET, Action.QUIET)),
            Tuple.of(4, Arbitraries.just(Action.OTHER)));
    Arbitrary<Integer> choices = Arbitraries.of(IntStream.range(0, 40).boxed().toList());
    return Combinators.combine(actions, choices, choices)
        .as(Move::new)
        .list()
        .ofMaxSize(70)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 8, seed = "2031", edgeCases = EdgeCasesMode.NONE)
  void noPodOfAStatefulSetLacksItsCopyAndNoConfigGoesBeyondItsStep(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> playStatefulSet(moves, seed));
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 8, seed = "2031", edgeCases = EdgeCasesMode.NONE)
  void noPodOfADeploymentLacksItsCopyAndNoConfigGoesBeyondItsStep(
      @ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> playDeployment(moves, seed));
  }

  private static List<Stories.Outcome> playStatefulSet(List<Move> moves, long seed) {
    ReleaseStory story = new ReleaseStory(seed, false, false);
    World db = story.db;
    ConfigMaps maps = new ConfigMaps(db.store);
    maps.set("first");
    db.edit(ConfigMaps::reading);
    story.endWithGoodRelease();
    ConfigJudge judge = new ConfigJudge(db.store, Kind.STATEFUL_SET);
    Runnable others = db.afterWrite;
    db.afterWrite =
        () -> {
          others.run();
          judge.look();
        };
    List<ReleaseStory.Action> actions =
        List.copyOf(EnumSet.range(ReleaseStory.Action.RELEASE, ReleaseStory.Action.DRAIN));
    for (Move move : moves) {
      if (move.action() == Action.OTHER) {
        story.play(
            new ReleaseStory.Move(
                move.other() < actions.size()
                    ? actions.get(move.other())
                    : move.other() % 2 == 0
                        ? ReleaseStory.Action.APPROVE
                        : ReleaseStory.Action.ROUNDS,
                move.choice()));
      } else {
        play(move, db.store, judge, db::rounds, db.watches);
      }
    }
    db.evictor.giveUp();
    db.watches.heal();
    maps.set("last");
    db.rounds(3);
    story.endWithGoodRelease();
    judge.requirePodsOnTheSource();
    maps.pruneHistory();
    db.rounds(5);
    judge.requireNoneLeftOver();
    assertThat(maps.copies()).hasSize(1);
    return List.of(
        new Stories.Outcome("a release of config in the middle", judge.copiesSeen() > 2, 40));
  }

  private static List<Stories.Outcome> playDeployment(List<Move> moves, long seed) {
    DeploymentWorld web =
        new DeploymentWorld(
            spec ->
                ConfigMaps.reading(spec)
                    .spec("recovery: {autoRollback: %s}".formatted(seed % 2 == 0))
                    .spec("template: {metadata: {labels: {tier: front}}}")
                    .rollout(
                        "{steps: [{replicas: 1, approval: true}], checks: [{name: well, httpGet:"
                            + " {port: 80}, failureLimit: 2}]}"));
    ConfigMaps maps = new ConfigMaps(web.store);
    ConfigJudge judge = new ConfigJudge(web.store, Kind.DEPLOYMENT);
    web.afterWrite = judge::look;
    if (seed % 3 != 0) {
      web.watches.lagByChance(seed);
    }
    List<DeploymentReleasesPropertyTest.Action> actions =
        List.of(DeploymentReleasesPropertyTest.Action.values());
    for (Move move : moves) {
      if (move.action() == Action.OTHER) {
        DeploymentReleasesPropertyTest.play(
            web,
            new DeploymentReleasesPropertyTest.Move(
                actions.get(move.other() % actions.size()), move.choice()));
      } else {
        play(move, web.store, judge, web::rounds, web.watches);
      }
      assertThat(web.mostUnapproved)
          .as("the pods of a release that nobody approved, after %s", move)
          .isLessThanOrEqualTo(1);
    }
    web.watches.heal();
    maps.set("last");
    assertThat(
            web.rounds(3).edit(spec -> spec.paused(false).replicas(3).image("app:final")).settle())
        .as(web::message)
        .isTrue();
    judge.requirePodsOnTheSource();
    web.rounds(5);
    maps.pruneHistory();
    web.rounds(5);
    judge.requireNoneLeftOver();
    assertThat(maps.copies()).hasSize(1);
    assertThat(web.mostUnapproved).isLessThanOrEqualTo(1);
    return List.of(
        new Stories.Outcome("a release of config in the middle", judge.copiesSeen() > 2, 40));
  }

  private static void play(
      Move move, Store store, ConfigJudge judge, IntConsumer rounds, ModelWatches watches) {
    ConfigMaps maps = new ConfigMaps(store);
    switch (move.action()) {
      case EDIT -> maps.set("mode-" + move.other() % 6);
      case BREAK -> maps.set(ConfigMaps.BAD);
      case REVERT -> maps.set("first");
      case DELETE_SOURCE -> maps.delete(ConfigMaps.SOURCE);
      case DELETE_COPY -> {
        // Its content is lost for good if the source changes before Refloat has seen the delete.
        watches.heal();
        rounds.accept(3);
        store.now = store.now.plusSeconds(10);
        rounds.accept(5);
        judge.deleteLatestCopy();
        rounds.accept(3);
      }
      case PRUNE_HISTORY -> maps.pruneHistory();
      default -> {
        rounds.accept(1);
        store.now = store.now.plusSeconds(10);
        rounds.accept(move.choice() / 2);
      }
    }
    rounds.accept(move.choice() % 3);
  }
}
