package dev.refloat.recipes;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Daemon;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rolls each recipe of examples/recipes with the leader on each pod, natively and through Refloat,
 * under a client that keeps writing. For the name {@code scale} it takes etcd from 3 members to 5
 * and back, by a script and through Refloat. It starts the jar itself, so it must run where it can
 * reach the pods.
 */
public final class RecipeRolls {
  private RecipeRolls() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length < 2) {
      System.err.println("usage: RecipeRolls KUBECONFIG RECIPE...");
      System.exit(2);
    }
    boolean good = true;
    try (Cluster cluster = new Cluster(Path.of(arguments[0]), "kubectl")) {
      cluster.kubectl("apply", "--server-side", "-f", "crds").run().orThrow();
      cluster.awaitCrds();
      try (Daemon unused =
          new Daemon(cluster.refloat("run"), Path.of("target/recipes-operator.log"))) {
        ExecutorService players = Executors.newCachedThreadPool();
        List<Callable<Boolean>> recipes =
            Stream.of(arguments)
                .skip(1)
                .<Callable<Boolean>>map(
                    recipe ->
                        () -> {
                          if (recipe.equals("scale")) {
                            return scale(cluster);
                          }
                          boolean ours = rollFromEachPod(cluster, recipe, true);
                          rollFromEachPod(cluster, recipe, false);
                          return ours;
                        })
                .toList();
        for (Future<Boolean> played : players.invokeAll(recipes)) {
          good &= played.get();
        }
      }
    }
    System.exit(good ? 0 : 1);
  }

  private static boolean rollFromEachPod(Cluster cluster, String name, boolean managed)
      throws IOException {
    try (Stage stage = new Stage(cluster, name + (managed ? "-refloat" : "-native"))) {
      Recipe recipe = new Recipe(stage, name, managed, Optional.empty());
      long good = IntStream.range(0, 3).filter(ordinal -> roll(recipe, ordinal)).count();
      cluster.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
      return good == 3;
    }
  }

  /** Whether the leader changed once, and no acknowledged write was lost. */
  private static boolean roll(Recipe recipe, int ordinal) {
    App app = recipe.app();
    lead(recipe, app.name() + "-" + ordinal);
    Recipe.Cost cost =
        recipe.measure(
            () ->
                recipe.change(
                    spec ->
                        spec.at("/spec/template/metadata/annotations", "release: r" + ordinal)));
    System.out.printf(
        "%-8s %-7s leader on %d: %s; order %s%n",
        app.name(), app.managed() ? "Refloat" : "native", ordinal, cost, app.replacedPods());
    return cost.leaderChanges() == 1 && cost.lost() == 0 && cost.acknowledged() > 0;
  }

  /** Three rounds, the two in turn. */
  private static boolean scale(Cluster cluster) throws IOException {
    try (Stage ours = new Stage(cluster, "scale-refloat");
        Stage plain = new Stage(cluster, "scale-script")) {
      Recipe managed = new Recipe(ours, "etcd", true, Optional.empty());
      Recipe scripted = new Recipe(plain, "etcd", false, Optional.empty());
      boolean good = true;
      for (int round = 0; round < 3; round++) {
        Recipe.Cost script = scripted.measure(() -> scaleByScript(scripted));
        Recipe.Cost cost =
            managed.measure(
                () -> List.of(5, 3).forEach(count -> managed.change(spec -> spec.replicas(count))));
        System.out.printf(
            "3 → 5 → 3, %.2f× the script%n  script:  %s%n  Refloat: %s%n",
            cost.seconds() / script.seconds(), script, cost);
        good &= cost.leaderChanges() <= 1 && cost.lost() == 0;
      }
      Stream.of(ours, plain)
          .forEach(
              stage ->
                  stage
                      .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
                      .run()
                      .orThrow());
      return good;
    }
  }

  /** The same commands in the same order, but from a pod that is running already. */
  private static void scaleByScript(Recipe etcd) {
    for (int ordinal : List.of(3, 4)) {
      String pod = "etcd-" + ordinal;
      etcd.app()
          .edit(spec -> spec.replicas(ordinal + 1))
          .await(
              "to have an address",
              () -> etcd.app().pod(pod).filter(found -> !found.ip().isEmpty()).isPresent());
      untilItPasses(etcd, "/membership/join/command", pod);
      etcd.awaitReady();
      untilItPasses(etcd, "/checks/0/run/command", pod);
    }
    for (int ordinal : List.of(4, 3)) {
      String pod = "etcd-" + ordinal;
      if (etcd.client().leads(pod)) {
        etcd.handOver(pod, "etcd-0");
      }
      untilItPasses(etcd, "/membership/leave/command", pod);
      etcd.change(spec -> spec.replicas(ordinal));
    }
  }

  private static void untilItPasses(Recipe etcd, String command, String pod) {
    Await.until(
        command + " for " + pod,
        () -> etcd.run(command, pod, "REFLOAT_PEER", "etcd-0").succeeded());
  }

  /**
   * By the recipe's own handover. Sentinel chooses the successor itself, so that may take several.
   */
  private static void lead(Recipe recipe, String wanted) {
    for (int tries = 0; tries < 20; tries++) {
      // For the last change to reach every server.
      Await.sleep(Duration.ofSeconds(12));
      recipe.awaitReady();
      Optional<String> leader = recipe.client().leader();
      if (leader.equals(Optional.of(wanted))) {
        return;
      }
      leader.ifPresent(from -> recipe.handOver(from, wanted));
    }
    throw new AssertionError(wanted + " did not come to lead");
  }
}
