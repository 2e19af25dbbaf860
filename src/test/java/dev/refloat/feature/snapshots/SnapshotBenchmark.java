package dev.refloat.feature.snapshots;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Daemon;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.VolumeSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * How much longer a pod is down for its snapshot: under Refloat, and under a script that holds it,
 * waits for the unmount, and takes the snapshot. A kubelet reports unmounts every 10 s, so both
 * pods run on one node and stop together.
 */
public final class SnapshotBenchmark {
  private static final int ROUNDS = 8;
  private static final Duration POLL = Duration.ofMillis(100);

  private final Stage stage;
  private final Api api;

  private SnapshotBenchmark(Stage stage) {
    this.stage = stage;
    this.api = stage.cluster().api();
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 4) {
      System.err.println("usage: SnapshotBenchmark KUBECONFIG IMAGE_WITH_SH STORAGE_CLASS NODE");
      System.exit(2);
    }
    try (Cluster cluster = new Cluster(Path.of(arguments[0]), "kubectl")) {
      cluster.kubectl("apply", "--server-side", "-f", "crds").run().orThrow();
      cluster.awaitCrds();
      try (Daemon operator =
              new Daemon(cluster.refloat("run"), Path.of("target/snapshot-operator.log"));
          Stage stage = new Stage(cluster, "snapshot-benchmark")) {
        Await.until(operator::log, () -> operator.log().contains("is watching"));
        new SnapshotBenchmark(stage)
            .compare(
                spec ->
                    spec.replicas(1)
                        .image(arguments[1])
                        .container("command: [sh, -c, 'trap exit TERM; sleep 86400 & wait']")
                        .size("64Mi")
                        .claim("spec: {storageClassName: %s}".formatted(arguments[2]))
                        .pod("nodeSelector: {kubernetes.io/hostname: %s}".formatted(arguments[3])));
        stage.kubectl("delete", "msts,sts,volumesnapshots,pvc", "--all").run().orThrow();
      }
    }
    System.exit(0);
  }

  private void compare(UnaryOperator<Spec> common) {
    App scripted = stage.running(common.apply(Spec.statefulSet("script")).asNative());
    App managed = stage.running(common.apply(Spec.statefulSet("db")).snapshots("{}"));
    ExecutorService threads = Executors.newCachedThreadPool();
    double byRefloat = 0;
    double byScript = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      // Each round begins at another point of the kubelet's 10 s.
      Await.sleep(Duration.ofMillis(round * 3700L % 10_000));
      String env = "env: [{name: ROUND, value: '%d'}]".formatted(round);
      CompletableFuture<Double> ours = secondsHeld("db-0", threads);
      CompletableFuture<Double> theirs = secondsHeld("script-0", threads);
      stage.patch(ApiType.POD, "script-0", "metadata: {finalizers: [example.com/snapshot]}");
      managed.edit(spec -> spec.container(env));
      poll(() -> pod("db-0").meta().deleting());
      script("snapshot-" + round);
      byRefloat += ours.join();
      byScript += theirs.join();
      System.out.printf("Refloat %5.2f s, script %5.2f s%n", ours.join(), theirs.join());
      managed.awaitReady();
      scripted.await("its pod", () -> scripted.pod("script-0").filter(Pod::ready).isPresent());
    }
    System.out.printf(
        "Mean of %d: Refloat %.2f s, script %.2f s, ratio %.2f%n",
        ROUNDS, byRefloat / ROUNDS, byScript / ROUNDS, byRefloat / byScript);
  }

  private void script(String snapshot) {
    String volume = Claim.of(stage.find(ApiType.CLAIM, "data-script-0").orElseThrow()).volumeName();
    String handle =
        api.find(ApiType.VOLUME, "", volume).orElseThrow().at("/spec/csi/volumeHandle").asText();
    Pod pod = pod("script-0");
    api.send(Request.evict(pod.meta()));
    poll(() -> pod("script-0").onlyFinalizersLeft());
    poll(
        () ->
            !api.find(ApiType.NODE, "", pod.node())
                .orElseThrow()
                .at("/status/volumesInUse")
                .toString()
                .contains(handle));
    stage.apply(
        "{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: %s}, spec: {source: {persistentVolumeClaimName: data-script-0}}}"
            .formatted(snapshot));
    poll(
        () ->
            VolumeSnapshot.of(stage.find(ApiType.VOLUME_SNAPSHOT, snapshot).orElseThrow()).isCut());
    stage.patch(ApiType.POD, "script-0", "metadata: {finalizers: null}");
  }

  /** From when the pod would be gone with no snapshot until it is. */
  private CompletableFuture<Double> secondsHeld(String name, ExecutorService threads) {
    String uid = pod(name).meta().uid();
    Supplier<Optional<Pod>> old =
        () ->
            stage.find(ApiType.POD, name).map(Pod::of).filter(pod -> pod.meta().uid().equals(uid));
    return CompletableFuture.supplyAsync(
        () -> {
          Await.until(name + " to end", () -> old.get().map(Pod::onlyFinalizersLeft).orElse(true));
          long start = System.nanoTime();
          Await.until(name + " to go", () -> old.get().isEmpty());
          return (System.nanoTime() - start) / 1e9;
        },
        threads);
  }

  private Pod pod(String name) {
    return Pod.of(stage.find(ApiType.POD, name).orElseThrow());
  }

  private static void poll(BooleanSupplier condition) {
    long end = System.nanoTime() + Await.PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > end) {
        throw new IllegalStateException("the script has waited too long");
      }
      Await.sleep(POLL);
    }
  }
}
