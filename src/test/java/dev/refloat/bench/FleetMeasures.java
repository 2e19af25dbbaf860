package dev.refloat.bench;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A fleet behind the gate, one failing pod among many rollouts, and a plan of many workloads. */
record FleetMeasures(Figures figures, int rounds) {
  private static final int SETS = 200;

  void rollGated() throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, SETS, 3).gated();
      List<Double> seconds = new ArrayList<>();
      try (Image unused = new Image(rig.local)) {
        ours.apply(Spec.GOOD);
        for (int round = 0; round < rounds; round++) {
          String image = "app:v" + round;
          seconds.add(rig.profile(figures, "roll gated", SETS, () -> ours.apply(image)));
        }
      }
      for (int round = 0; round < rounds; round++) {
        String image = "app:w" + round;
        figures.add(
            "RATIO roll gated",
            seconds.get(round)
                / rig.profile(
                    figures,
                    "roll gated, its writes alone",
                    SETS,
                    () -> new Floor(rig.cluster).rollGated(ours, image)));
      }
    }
  }

  void cause() throws Exception {
    ExecutorService background = Executors.newSingleThreadExecutor();
    try (Rig rig = new Rig();
        Image unused = new Image(rig.local);
        Stage stage = new Stage(rig.cluster, "failing")) {
      Fleet others = new Fleet(rig.cluster, "others", true, SETS, 3);
      others.apply(Spec.GOOD);
      for (int round = 0; round < rounds; round++) {
        double alone = secondsToCause(stage.running(Spec.statefulSet("alone" + round)));
        App among = stage.running(Spec.statefulSet("among" + round));
        String image = "app:slow-10-v" + round;
        Future<Double> rollouts = background.submit(() -> others.apply(image));
        Await.until(
            "all to be under way",
            () ->
                rig
                    .cluster
                    .api()
                    .listCached(ApiType.child(Kind.STATEFUL_SET), "others-0", "")
                    .stream()
                    .allMatch(set -> set.at("/spec/template").toString().contains(image)));
        figures.add("cause alone, s", alone);
        figures.add("RATIO cause among 200 rollouts", secondsToCause(among) / alone);
        rollouts.get();
      }
    } finally {
      background.shutdownNow();
    }
  }

  /** From the edit, since the pod fails as soon as it is there. */
  private static double secondsToCause(App set) {
    long start = System.nanoTime();
    set.setImage(Spec.UNPULLABLE).awaitMessage("cannot pull image");
    return (System.nanoTime() - start) / 1e9;
  }

  void plan() throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, 500, 1);
      try (Image unused = new Image(rig.local)) {
        ours.apply(Spec.GOOD);
      }
      String file =
          Files.writeString(rig.local.file("fleet.json"), ours.manifests(Spec.NEXT)).toString();
      Command kubectl = rig.cluster.kubectl("apply", "--dry-run=server", "-f", file);
      Command plan =
          Command.of("deploy/kubectl-refloat", "plan", "-f", file)
              .with("REFLOAT_JAR", "target/refloat.jar")
              .with("KUBECONFIG", rig.cluster.kubeconfig());
      for (int round = 0; round < rounds; round++) {
        double baseline = seconds(kubectl);
        figures.add("kubectl apply --dry-run=server, s", baseline);
        figures.add("RATIO plan", seconds(plan) / baseline);
      }
    }
  }

  private static double seconds(Command command) {
    long start = System.nanoTime();
    command.run().orThrow();
    return (System.nanoTime() - start) / 1e9;
  }
}
