package dev.refloat.demo;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rolls the same Parallel set natively and through Refloat, on a server that drops maxUnavailable.
 */
public final class RolloutBenchmark {
  private static final int ROUNDS = 3;
  private static final Spec SET = Spec.statefulSet("db").replicas(12).policy("Parallel");
  private static final Map<String, Spec> RIVALS =
      new TreeMap<>(
          Map.of(
              "gated", SET.gated(),
              "gated-batches", SET.gated().maxUnavailable(4),
              "open-batches", SET.maxUnavailable(4)));

  private RolloutBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    try (LocalCluster local = LocalCluster.start(Binaries.obtain(), "")) {
      Daemon operator = local.background("refloat", local.cluster().refloat("run"));
      Await.until(operator::log, () -> operator.log().contains("is watching"));
      System.out.println(
          "12 simulated pods that need 4 s each; Parallel; batches of maxUnavailable 4");
      Map<String, List<Double>> ratios = new TreeMap<>();
      for (int round = 1; round <= ROUNDS; round++) {
        String suffix = "-" + round;
        double natively = secondsToRoll(local, "native" + suffix, SET.asNative());
        RIVALS.forEach(
            (name, spec) ->
                ratios
                    .computeIfAbsent(name, any -> new ArrayList<>())
                    .add(secondsToRoll(local, name + suffix, spec) / natively));
      }
      ratios.forEach(
          (name, all) ->
              System.out.printf(
                  "%s: %.2f of the native time (median of %d)%n",
                  name, all.stream().sorted().toList().get(ROUNDS / 2), ROUNDS));
    }
    System.exit(0);
  }

  private static double secondsToRoll(LocalCluster local, String namespace, Spec spec) {
    try (Stage stage = new Stage(local.cluster(), namespace)) {
      App app = stage.running(spec);
      long start = System.nanoTime();
      app.setImage("app:slow-4").awaitReady();
      double seconds = (System.nanoTime() - start) / 1e9;
      System.out.printf(
          "%-16s %5.1f s, at most %d down%n", namespace, seconds, 12 - app.fewestReady());
      return seconds;
    }
  }
}
