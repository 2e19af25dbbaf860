package dev.refloat.bench;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A fleet behind the gate, one failing pod among many rollouts, the commands, and memory. */
record FleetMeasures(Figures figures, int rounds) {
  private static final int SETS = 200;

  void rollGated() throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, SETS, 3).with(Spec::gated);
      List<Double> seconds = new ArrayList<>();
      try (Image refloat = new Image(rig.local)) {
        ours.apply(Spec.GOOD);
        for (int round = 0; round < rounds; round++) {
          String image = "app:v" + round;
          seconds.add(rig.profile(figures, "roll gated", SETS, () -> ours.apply(image)));
        }
        figures.add("roll gated, peak MiB", refloat.peakMebibytes());
      }
      if (Peer.checkout().isEmpty()) {
        System.out.println("The peer is left out, since ROLLOUT_OPERATOR names no checkout of it.");
        return;
      }
      Fleet theirs = new Fleet(rig.cluster, "peer", false, SETS, 3).with(Peer::manages);
      try (Peer peer = new Peer(rig, Peer.checkout().get(), theirs.namespaces().get(0))) {
        theirs.apply(Spec.GOOD);
        for (int round = 0; round < rounds; round++) {
          String image = "app:v" + round;
          figures.add(
              "RATIO roll gated, to the peer",
              seconds.get(round)
                  / rig.profile(figures, "roll by the peer", SETS, () -> theirs.apply(image)));
        }
        figures.add("roll by the peer, peak MiB", peer.peakMebibytes());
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
        double alone = secondsToCause(stage, stage.running(Spec.statefulSet("alone" + round)));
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
        figures.add("RATIO cause among 200 rollouts", secondsToCause(stage, among) / alone);
        rollouts.get();
      }
    } finally {
      background.shutdownNow();
    }
  }

  /** From the kubelet's Event, which is the only sign of a failed probe. */
  private static double secondsToCause(Stage stage, App set) {
    String pod = set.name() + "-2";
    set.setImage(Spec.NEVER_READY)
        .await("to have a new pod", () -> set.images().contains(Spec.NEVER_READY));
    stage.apply(
        "{apiVersion: v1, kind: Event, metadata: {name: %1$s}, type: Warning, reason: Unhealthy, message: Readiness probe failed, involvedObject: {kind: Pod, namespace: %2$s, name: %1$s, uid: %3$s}}"
            .formatted(pod, stage.namespace(), set.pod(pod).orElseThrow().meta().uid()));
    long start = System.nanoTime();
    set.awaitMessage("fails the readiness probe");
    return (System.nanoTime() - start) / 1e9;
  }

  /**
   * Each command beside the kubectl call that reads or sends as much, for one workload and for all.
   */
  void commands() throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, 500, 1);
      try (Image unused = new Image(rig.local)) {
        ours.apply(Spec.GOOD);
      }
      String all =
          Files.writeString(rig.local.file("fleet.json"), ours.manifests(Spec.NEXT)).toString();
      String one =
          Files.writeString(
                  rig.local.file("one.json"),
                  ours.manifests(Spec.NEXT).lines().findFirst().orElseThrow())
              .toString();
      Fleet plain = new Fleet(rig.cluster, "native", false, 500, 0);
      String natives =
          Files.writeString(rig.local.file("native.json"), plain.manifests(Spec.GOOD)).toString();
      plain.apply(Spec.GOOD);
      for (int round = 0; round < rounds; round++) {
        compare(rig, "plan of 1", "plan -f " + one, "apply --dry-run=server -f " + one);
        compare(rig, "plan of 500", "plan -f " + all, "apply --dry-run=server -f " + all);
        compare(rig, "status of 1", "status -n ours-0 msts/set7", "get pods -n ours-0 -l app=set7");
        compare(rig, "doctor of 500", "doctor -n ours-0", "get -n ours-0 sts,pods,pvc -o json");
        compare(
            rig,
            "convert of 500",
            "convert -f " + natives,
            "annotate --local -o yaml a=b -f " + natives);
        compare(
            rig,
            "adopt of 1, dry",
            "adopt --dry-run -n native-0 sts/set7",
            "get -n native-0 sts/set7");
      }
    }
  }

  private void compare(Rig rig, String name, String refloat, String kubectl) {
    double baseline = seconds(rig.cluster.kubectl(kubectl.split(" ", -1)));
    double ours =
        seconds(
            Command.of("deploy/kubectl-refloat")
                .and(refloat.split(" ", -1))
                .with("REFLOAT_JAR", "target/refloat.jar")
                .with("KUBECONFIG", rig.cluster.kubeconfig()));
    figures.add(name + ", s", ours);
    figures.add("RATIO " + name, ours / baseline);
  }

  /** A pod that needs two minutes to start. */
  void quiet() throws Exception {
    try (Rig rig = new Rig();
        Image unused = new Image(rig.local);
        Stage stage = new Stage(rig.cluster, "quiet")) {
      App db = stage.running(Spec.statefulSet("db").gated());
      db.setImage("app:slow-120")
          .await("to have a new pod", () -> db.images().contains("app:slow-120"));
      Await.sleep(Duration.ofSeconds(10));
      long mark = rig.mark();
      Await.sleep(Duration.ofSeconds(40));
      rig.requestsSince(mark)
          .forEach((request, count) -> figures.add("in 40 s of a wait, " + request, count));
    }
  }

  /** Returns the peak in MiB. The others' pods are in the same namespace. */
  double memory(int others) throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, 1000, 3);
      Fleet.inParallel(
          others,
          index ->
              rig.cluster.apply(
                  "{apiVersion: v1, kind: Pod, metadata: {name: other%d, namespace: ours-0}, spec: {nodeName: stand-in, containers: [{name: app, image: app}]}}"
                      .formatted(index)));
      try (Image refloat = new Image(rig.local)) {
        figures.add(
            "1,000 sets of 3 pods beside %d others, s".formatted(others), ours.apply(Spec.GOOD));
        refloat.passes();
        figures.add(
            "1,000 sets of 3 pods beside %d others, peak MiB".formatted(others),
            refloat.peakMebibytes());
        return refloat.peakMebibytes();
      }
    }
  }

  private static double seconds(Command command) {
    long start = System.nanoTime();
    command.run().orThrow();
    return (System.nanoTime() - start) / 1e9;
  }
}
