package dev.refloat.recipes;

import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Measures what the webhook costs and saves. The chart must be installed with {@code
 * drains.enabled} and {@code watchNamespaces={guarded}}, on a throw-away cluster of three nodes.
 */
public final class DrainBenchmark {
  private static final int WORKLOADS = 1000;
  private static final int EVICTIONS = 200;
  private static final int ROUNDS = 3;

  private DrainBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 2 || !List.of("writer", "others").contains(arguments[1])) {
      System.err.println("usage: DrainBenchmark KUBECONFIG writer|others");
      System.exit(2);
    }
    try (Cluster cluster = new Cluster(Path.of(arguments[0]), "kubectl");
        Stage guarded = new Stage(cluster, "guarded");
        Stage plain = new Stage(cluster, "plain")) {
      if (arguments[1].equals("writer")) {
        writer(plain, false);
        writer(guarded, true);
      } else {
        others(guarded);
      }
    }
    System.exit(0);
  }

  /** Natively it runs with no PodDisruptionBudget, and then with one. */
  private static void writer(Stage stage, boolean managed) throws IOException {
    Recipe etcd = new Recipe(stage, "etcd", managed, Optional.empty());
    drainAll(etcd, stage, managed ? "Refloat" : "native");
    if (!managed) {
      stage.budget("etcd", "maxUnavailable: 1, selector: {matchLabels: {app: etcd}}");
      drainAll(etcd, stage, "native with a budget");
    }
    etcd.app().delete("Background");
    stage.kubectl("delete", "pod", "client").run().orThrow();
  }

  private static void drainAll(Recipe etcd, Stage stage, String title) {
    for (int round = 0; round < ROUNDS; round++) {
      int before = etcd.client().numbers("acknowledged").size();
      Recipe.Cost cost =
          etcd.measure(
              () -> {
                new NodeDrains(stage.cluster()).eachInTurn();
                etcd.awaitAllPods();
              });
      System.out.printf(
          "%s: longest wait %d ms; fewest Ready %d; took %s; %s%n",
          title,
          etcd.client().longestWait(before).toMillis(),
          etcd.app().fewestReady(),
          etcd.app().replacedPods(),
          cost);
    }
  }

  /**
   * The API server calls the webhook only for the first of the two names. Both are of one
   * namespace, since a pod costs Kubernetes' controllers more beside many StatefulSets.
   */
  private static void others(Stage stage) {
    IntStream.range(0, WORKLOADS)
        .mapToObj(index -> stage.apply(Spec.statefulSet("set" + index).replicas(0).gated()))
        .toList()
        .forEach(App::awaitReady);
    for (int round = 0; round < ROUNDS; round++) {
      List<Meta> asked = pods(stage, "other%d-".formatted(round) + "%d");
      List<Meta> skipped = pods(stage, "other%d-".formatted(round) + "%dx");
      List<Long> with = new ArrayList<>();
      List<Long> without = new ArrayList<>();
      for (int index = 0; index < EVICTIONS; index++) {
        with.add(nanosToEvict(stage, asked.get(index)));
        without.add(nanosToEvict(stage, skipped.get(index)));
      }
      System.out.printf(
          "%.1f ms against %.1f ms, %.2f×%n",
          medianMillis(with), medianMillis(without), medianMillis(with) / medianMillis(without));
    }
  }

  /** They never get a node. */
  private static List<Meta> pods(Stage stage, String name) {
    return IntStream.range(0, EVICTIONS)
        .mapToObj(
            index ->
                Meta.of(
                    stage.apply(
                        "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {schedulerName: none, containers: [{name: none, image: none}]}}"
                            .formatted(name.formatted(index)))))
        .toList();
  }

  private static long nanosToEvict(Stage stage, Meta pod) {
    long start = System.nanoTime();
    stage.cluster().api().send(Request.evict(pod));
    return System.nanoTime() - start;
  }

  private static double medianMillis(List<Long> nanos) {
    return nanos.stream().sorted().toList().get(EVICTIONS / 2) / 1e6;
  }
}
