package dev.refloat.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.e2e.Installation;
import dev.refloat.e2e.Mortal;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Stage;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The recipes with their real programs, each under a client that keeps writing. They run side by
 * side, since they mostly wait. The image of examples/recipes/build-image must be loaded.
 */
@Isolated
@EnabledIfSystemProperty(named = "e2e.recipes", matches = "true")
class RecipesE2E {
  @Test
  void etcdScalesAndEachRecipeRollsWithNoWriteLost(@TempDir Path folder) throws Exception {
    ExecutorService players = Executors.newCachedThreadPool();
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage scaled = refloat.stage("etcd");
        Stage killed = refloat.stage("etcd-killed");
        Stage redis = refloat.stage("redis");
        Stage postgres = refloat.stage("postgres")) {
      refloat.installOrUpgrade("replicaCount=1,watchNamespaces={etcd,redis,postgres}");
      List<Callable<String>> stories =
          List.of(
              () -> {
                Recipe etcd = new Recipe(scaled, "etcd", true, Optional.empty());
                return scale(etcd) + "; " + roll(etcd);
              },
              () ->
                  scale(
                      new Recipe(
                          killed, "etcd", true, Optional.of(new Mortal(killed, "etcd", "")))),
              () -> roll(new Recipe(redis, "redis", true, Optional.empty())),
              () -> roll(new Recipe(postgres, "postgres", true, Optional.empty())));
      try {
        for (Future<String> story : players.invokeAll(stories)) {
          System.out.println(story.get());
        }
      } finally {
        players.shutdownNow();
        Stream.of(scaled, killed, redis, postgres)
            .forEach(
                stage ->
                    stage
                        .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
                        .run()
                        .orThrow());
      }
    }
  }

  private static String scale(Recipe etcd) {
    Recipe.Cost cost =
        etcd.measure(
            () -> {
              etcd.change(spec -> spec.replicas(5));
              assertThat(etcd.client().members())
                  .containsExactly("etcd-0", "etcd-1", "etcd-2", "etcd-3", "etcd-4");
              etcd.handOver(etcd.client().leader().orElseThrow(), "etcd-4");
              etcd.change(spec -> spec.replicas(3));
            });

    assertThat(etcd.client().members()).containsExactly("etcd-0", "etcd-1", "etcd-2");
    assertThat(etcd.app().replacedPods()).containsExactly("etcd-4", "etcd-3");
    // A write fails only if no member takes it, as without a quorum.
    assertThat(cost.failed()).as(cost.toString()).isZero();
    return check("3 → 5 → 3 with the leader put on the highest", cost);
  }

  private static String roll(Recipe recipe) {
    Recipe.Cost cost =
        recipe.measure(
            () ->
                recipe.change(
                    spec -> spec.at("/spec/template/metadata/annotations", "release: next")));

    assertThat(recipe.app().replacedPods()).hasSize(3);
    return check(recipe.app().name() + " rolled", cost);
  }

  private static String check(String what, Recipe.Cost cost) {
    assertThat(cost.lost()).as("%s: %s", what, cost).isZero();
    assertThat(cost.acknowledged()).as("%s: %s", what, cost).isPositive();
    return what + ": " + cost;
  }
}
