package dev.refloat.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rolls each recipe of examples/recipes with the leader on each pod, natively and through Refloat,
 * under a client that keeps writing. It starts the jar itself, so it must run where it can reach
 * the pods.
 */
public final class RecipeRolls {
  private final Stage stage;
  private final String recipe;
  private final Client client;
  private final App app;
  private final JsonNode handover;

  private RecipeRolls(Stage stage, String recipe, boolean managed) throws IOException {
    this.stage = stage;
    this.recipe = recipe;
    this.client = new Client(stage, recipe);
    List<? extends JsonNode> objects =
        Yaml.parseAll(Files.readString(Path.of("examples/recipes", recipe + ".yaml")));
    objects.subList(0, objects.size() - 1).forEach(object -> stage.apply(object.toString()));
    Spec spec = new Spec(Kind.STATEFUL_SET, Json.copy(objects.get(objects.size() - 1)));
    this.handover = spec.object().at("/spec/rollout/leader/handover/command");
    this.app =
        stage.apply(managed ? spec : spec.spec("{rollout: null, recovery: null}").asNative());
    awaitReady();
    client.start(spec.object().at("/spec/template/spec"));
  }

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

  private static boolean rollFromEachPod(Cluster cluster, String recipe, boolean managed)
      throws IOException {
    try (Stage stage = new Stage(cluster, recipe + (managed ? "-refloat" : "-native"))) {
      RecipeRolls rolls = new RecipeRolls(stage, recipe, managed);
      long good = IntStream.range(0, 3).filter(rolls::roll).count();
      cluster.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
      return good == 3;
    }
  }

  /** Whether the leader changed once, and no acknowledged write was lost. */
  private boolean roll(int ordinal) {
    lead(recipe + "-" + ordinal);
    int epoch = client.epoch();
    int acknowledged = client.numbers("acknowledged").size();
    int failed = client.numbers("failed").size();
    long start = System.nanoTime();

    app.startAfresh()
        .edit(spec -> spec.at("/spec/template/metadata/annotations", "release: r" + ordinal));
    awaitReady();

    double seconds = (System.nanoTime() - start) / 1e9;
    int changes = client.epoch() - epoch;
    List<String> numbers = client.numbers("acknowledged");
    Set<String> stored = client.stored();
    long lost =
        numbers.stream().skip(acknowledged).filter(number -> !stored.contains(number)).count();
    System.out.printf(
        "%-8s %-7s leader on %d: %d change(s); writes: %d acknowledged, %d failed, %d lost; %.0f s;"
            + " order %s%n",
        recipe,
        app.managed() ? "Refloat" : "native",
        ordinal,
        changes,
        numbers.size() - acknowledged,
        client.numbers("failed").size() - failed,
        lost,
        seconds,
        app.replacedPods());
    return changes == 1 && lost == 0 && numbers.size() > acknowledged;
  }

  private void awaitReady() {
    if (!Await.within(Duration.ofMinutes(4), () -> slowly(app::isReady))) {
      app.awaitReady();
    }
  }

  /**
   * By the recipe's own handover. Sentinel chooses the successor itself, so that may take several.
   */
  private void lead(String wanted) {
    for (int tries = 0; tries < 20; tries++) {
      // For the last change to reach every server.
      Await.sleep(Duration.ofSeconds(12));
      awaitReady();
      Optional<String> leader = client.leader();
      if (leader.equals(Optional.of(wanted))) {
        return;
      }
      leader.ifPresent(from -> handOver(from, wanted));
    }
    throw new AssertionError(wanted + " in " + stage.namespace() + " did not come to lead");
  }

  private void handOver(String from, String to) {
    Map<String, String> env =
        Map.of(
            "REFLOAT_POD",
            from,
            "REFLOAT_POD_IP",
            from + "." + recipe,
            "REFLOAT_SUCCESSOR",
            to,
            "REFLOAT_SUCCESSOR_IP",
            to + "." + recipe);
    List<String> command = new ArrayList<>(List.of("timeout", "30", "env"));
    env.forEach((name, value) -> command.add(name + "=" + value));
    // As the kubelet would.
    handover.forEach(
        word ->
            command.add(
                word.asText().replace("$(REFLOAT_POD)", from).replace("$(REFLOAT_SUCCESSOR)", to)));
    if (recipe.equals("redis")) {
      client.exec(
          List.of("redis-cli", "-h", to + ".redis", "config", "set", "replica-priority", "1"));
    }
    Command.Result result = client.exec(command);
    if (!result.succeeded()) {
      System.err.println("A handover to " + to + " failed: " + result.output());
    }
  }

  private static boolean slowly(BooleanSupplier condition) {
    Await.sleep(Duration.ofMillis(500));
    return condition.getAsBoolean();
  }
}
