package dev.refloat.bench;

import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.time.Duration;
import java.util.List;

/** What a trial, a check and a wait for approval cost. */
record StagedMeasures(Figures figures, int rounds) {
  private static final String STAGES =
      "{trialPod: true, checks: [{name: serves, httpGet: {port: stand-in}}]}";
  private static final int WAITING = 200;

  void roll() throws Exception {
    Spec set = Spec.statefulSet("db").replicas(6).serving();
    try (Rig rig = new Rig();
        Image unused = new Image(rig.local)) {
      for (int round = 0; round < rounds; round++) {
        double natively = secondsToRoll(rig, "native-" + round, set.asNative());
        figures.add("6 pods natively, s", natively);
        figures.add(
            "RATIO 6 pods with a trial and a check",
            secondsToRoll(rig, "staged-" + round, set.rollout(STAGES)) / natively);
      }
    }
  }

  private static double secondsToRoll(Rig rig, String namespace, Spec spec) {
    try (Stage stage = new Stage(rig.cluster, namespace)) {
      App app = stage.running(spec);
      long start = System.nanoTime();
      app.setImage("app:slow-4").awaitReady();
      return (System.nanoTime() - start) / 1e9;
    }
  }

  void waitForApproval() throws Exception {
    try (Rig rig = new Rig();
        Image refloat = new Image(rig.local)) {
      rig.cluster.createNamespace("waiting");
      for (Reason reason : List.of(Reason.RolledOut, Reason.AwaitingApproval)) {
        Fleet.inParallel(
            WAITING,
            index ->
                rig.cluster.apply(
                    Spec.statefulSet("set" + index)
                        .metadata("namespace: waiting")
                        .serving()
                        .rollout(STAGES)
                        .rollout("steps: [{replicas: 1, approval: true}]")
                        .image(reason == Reason.RolledOut ? Spec.GOOD : Spec.NEXT)
                        .object()));
        if (!Await.within(Duration.ofMinutes(15), () -> allSay(rig, reason))) {
          throw new AssertionError("not all sets came to " + reason);
        }
      }
      // The last pods' helpers and counts.
      Await.sleep(Duration.ofSeconds(10));
      long mark = rig.mark();
      long passes = refloat.passes();
      Await.sleep(Duration.ofMinutes(1));
      figures.add(
          "200 wait for approval, passes in a minute", (double) (refloat.passes() - passes));
      figures.add("200 wait for approval, writes in a minute", Benchmark.writesSince(rig, mark));
      figures.add("200 wait for approval, peak MiB", refloat.peakMebibytes());
    }
  }

  private static boolean allSay(Rig rig, Reason reason) {
    Await.sleep(Duration.ofSeconds(3));
    return rig.cluster.api().list(ApiType.resource(Kind.STATEFUL_SET), "waiting", "").stream()
        .allMatch(set -> set.at("/status/conditions/0/reason").asText().equals(reason.name()));
  }
}
