package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import dev.refloat.kube.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code status -A} of a fleet, against {@code kubectl get} of the same resources. */
record TableMeasures(Figures figures, int rounds) {
  private static final int WORKLOADS = 1000;
  private static final int NAMESPACES = 10;
  private static final int RELEASES = 5;

  /** A run is short, so one round has several. */
  private static final int RUNS_A_ROUND = 5;

  private static final String CONTAINER =
      """
      env: [{name: LOG_LEVEL, value: info}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      ports: [{name: http, containerPort: 8080}]
      readinessProbe: {httpGet: {path: /ready, port: http}}
      """;

  /** In seconds: on the clock, and of the processor for the command and for the API server. */
  private record Cost(double wall, double processor, double server) {}

  void statusOfAll() throws Exception {
    try (Rig rig = new Rig()) {
      fill(rig);
      Command kubectl = rig.cluster.kubectl("get", "msts,mdeploy", "-A");
      Command status =
          Command.of("deploy/kubectl-refloat", "status", "-A")
              .with("REFLOAT_JAR", "target/refloat.jar")
              .with("XDG_CACHE_HOME", rig.local.file("cache"))
              .with("KUBECONFIG", rig.cluster.kubeconfig());
      // Both keep a cache, which the first runs fill.
      figures.add("kubectl get of 1,000, first run, s", cost(kubectl).wall());
      figures.add("status -A of 1,000, first run, s", cost(status).wall());
      status.run().orThrow();
      Path classes = rig.local.file("cache/refloat/classes");
      Await.until(
          "the launcher's archive of classes",
          () -> Stream.of(classes.toFile().list()).anyMatch(name -> name.endsWith(".jsa")));
      for (int run = 0; run < rounds * RUNS_A_ROUND; run++) {
        Cost baseline = cost(kubectl);
        Cost ours = cost(status);
        figures.add("kubectl get of 1,000, s", baseline.wall());
        figures.add("kubectl get of 1,000, processor s", baseline.processor());
        figures.add("status -A of 1,000, s", ours.wall());
        figures.add("status -A of 1,000, processor s", ours.processor());
        figures.add("kubectl get of 1,000, the server's processor s", baseline.server());
        figures.add("status -A of 1,000, the server's processor s", ours.server());
        figures.add("RATIO status -A of 1,000", ours.wall() / baseline.wall());
        figures.add(
            "RATIO status -A of 1,000, processor with the server's",
            (ours.processor() + ours.server()) / (baseline.processor() + baseline.server()));
      }
    }
  }

  /**
   * The fleet has no pods. Each resource gets the status that the operator gave one of its kind.
   */
  private static void fill(Rig rig) throws IOException {
    List<JsonNode> samples;
    try (Daemon unused = rig.local.background("refloat", rig.cluster.refloat("run"));
        Stage stage = new Stage(rig.cluster, "samples")) {
      samples =
          Stream.of(Kind.values()).map(kind -> released(stage, spec(kind, "sample"))).toList();
    }
    IntStream.range(0, NAMESPACES).forEach(index -> rig.cluster.createNamespace("team-" + index));
    Fleet.inParallel(
        WORKLOADS,
        index -> {
          Kind kind = List.of(Kind.values()).get(index % 2);
          ObjectNode manifest =
              spec(kind, "app" + index)
                  .metadata("namespace: team-" + index * NAMESPACES / WORKLOADS)
                  .object();
          ObjectNode stored = Json.copy(rig.cluster.apply(manifest));
          ObjectNode status = Json.copy(samples.get(index % 2));
          status.findParents("observedGeneration").stream()
              .map(ObjectNode.class::cast)
              .forEach(parent -> parent.put("observedGeneration", 1));
          rig.cluster
              .api()
              .send(Request.update(Cluster.path(stored) + "/status", stored.set("status", status)));
        });
  }

  private static Spec spec(Kind kind, String name) {
    return (kind == Kind.STATEFUL_SET ? Spec.statefulSet(name) : Spec.deployment(name))
        .replicas(1)
        .sized("100m", "128Mi")
        .container(CONTAINER);
  }

  private static JsonNode released(Stage stage, Spec spec) {
    App app = stage.running(spec);
    for (int release = 1; release < RELEASES; release++) {
      app.setImage("app:v" + release).awaitReady();
    }
    return app.resource().path("status");
  }

  private static Cost cost(Command command) throws IOException {
    double processor = processorSecondsOfEnded();
    double server = serverSeconds();
    long start = System.nanoTime();
    String table = command.run().orThrow();
    double wall = (System.nanoTime() - start) / 1e9;
    if (table.lines().filter(line -> line.startsWith("team-")).count() != WORKLOADS) {
      throw new AssertionError(command.words() + " does not list all workloads: " + table);
    }
    return new Cost(wall, processorSecondsOfEnded() - processor, serverSeconds() - server);
  }

  private static double serverSeconds() {
    return Rig.processorSeconds().getOrDefault("kube-apiserver", 0.0);
  }

  /** Of the processes that this one has waited for: cutime and cstime of proc(5). */
  private static double processorSecondsOfEnded() throws IOException {
    String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ", -1);
    return (Long.parseLong(fields[15]) + Long.parseLong(fields[16])) / 100.0;
  }
}
