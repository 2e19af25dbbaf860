package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** How long a pod is down while 2 GiB move, under Refloat and under a script with the same copy. */
public record MoveBenchmark(Stage stage, String appImage, String copyImage) {
  private static final int ROUNDS = 3;
  private static final String CLAIM = "data-db-0";

  /** It rewrites one file in a hundred all the time. */
  private static final String PROGRAM =
      """
      set -e; cd /data; trap exit TERM; size=$((2147483648 / %1$d + 1))
      [ -e faaaa ] || { head -c 2147483648 /dev/urandom | split -b $size -a 4 - f; sync; }
      [ $(du -sm . | cut -f1) -ge 2048 ]; [ $(ls | wc -l) -ge $((%1$d - 10)) ]; touch /tmp/ready
      while :; do sleep 2 & wait; head -c $((size * %1$d / 100)) /dev/urandom | split -b $size -a 4 - f; done
      """;

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 3) {
      System.err.println("usage: MoveBenchmark KUBECONFIG IMAGE_WITH_SPLIT COPY_IMAGE");
      System.exit(2);
    }
    try (Cluster cluster = new Cluster(Path.of(arguments[0]), "kubectl")) {
      cluster.kubectl("apply", "--server-side", "-f", "crds").run().orThrow();
      cluster.awaitCrds();
      List<Double> ratios = new ArrayList<>();
      for (int round = 1; round <= ROUNDS; round++) {
        ratios.add(
            run(cluster, "refloat-" + round, 10_000, arguments)
                / run(cluster, "script-" + round, 10_000, arguments));
      }
      run(cluster, "refloat-many", 100_000, arguments);
      System.out.println(
          "Down time against the script's: "
              + ratios.stream().sorted().map("%.2f"::formatted).toList());
    }
    System.exit(0);
  }

  private static double run(Cluster cluster, String name, int files, String[] arguments)
      throws IOException {
    try (Stage stage = new Stage(cluster, name)) {
      MoveBenchmark benchmark = new MoveBenchmark(stage, arguments[1], arguments[2]);
      double seconds =
          name.startsWith("script") ? benchmark.byScript(files) : benchmark.byRefloat(files);
      System.out.printf("%-13s %d files: down for %.1f s%n", name, files, seconds);
      stage.kubectl("delete", "msts,sts,pods,pvc", "--all").run().orThrow();
      return seconds;
    }
  }

  private Spec spec(int files) {
    Spec spec =
        Spec.statefulSet("db")
            .replicas(1)
            .image(appImage)
            .size("4Gi")
            .claim("spec: {storageClassName: standard}")
            .pod("terminationGracePeriodSeconds: 30")
            .container(
                "readinessProbe: {exec: {command: [test, -f, /tmp/ready]}, periodSeconds: 1}");
    spec.object()
        .withObject("/spec/template/spec/containers/0")
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(PROGRAM.formatted(files));
    return spec;
  }

  private double byRefloat(int files) throws IOException {
    try (Daemon operator =
        new Daemon(
            stage
                .cluster()
                .refloat("run", "--copy-image=" + copyImage)
                .with(
                    "JAVA_TOOL_OPTIONS",
                    "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms46m -Xmx128m"),
            Path.of("target/move-operator.log"))) {
      App db = stage.apply(spec(files).spec("storage: {migration: Copy}"));
      CompletableFuture<Double> down = downTime();
      db.edit(spec -> spec.size("3Gi"));
      double seconds = down.join();
      await(db::isReady);
      Files.readAllLines(Path.of("/proc", "" + operator.program().pid(), "status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .forEach(line -> System.out.println("The operator's peak memory, " + line));
      return seconds;
    }
  }

  private double byScript(int files) {
    Child set = Child.of(Kind.STATEFUL_SET, stage.apply(spec(files).asNative()).child());
    CompletableFuture<Double> down = downTime();
    String old = claim(CLAIM).orElseThrow().volumeName();
    patchVolume(old, "persistentVolumeReclaimPolicy: Retain");
    stage.apply(
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: next}, spec:"
            + " {storageClassName: standard, accessModes: [ReadWriteOnce], resources: {requests:"
            + " {storage: 4Gi}}}}");
    await(() -> claim("next").orElseThrow().bound());
    copy(set, false);

    stage.patch(ApiType.POD, "db-0", "metadata: {finalizers: [example.com/hold]}");
    stage.cluster().api().send(Request.evict(pod().orElseThrow().meta()));
    await(() -> pod().orElseThrow().stopped());
    copy(set, true);
    String copy = claim("next").orElseThrow().volumeName();
    patchVolume(copy, "persistentVolumeReclaimPolicy: Retain");
    delete(ApiType.CLAIM, "next");
    patchVolume(copy, "claimRef: {name: %s, uid: null, resourceVersion: null}".formatted(CLAIM));
    await(
        () ->
            stage
                .cluster()
                .api()
                .find(ApiType.VOLUME, "", copy)
                .orElseThrow()
                .at("/status/phase")
                .asText()
                .equals("Available"));
    delete(ApiType.CLAIM, CLAIM);
    stage.patch(ApiType.POD, "db-0", "metadata: {finalizers: null}");
    await(
        () ->
            claim(CLAIM)
                .filter(claim -> claim.bound() && claim.volumeName().equals(copy))
                .isPresent());
    // Else the scheduler may not look at the pod again for minutes.
    await(
        () -> {
          stage.patch(
              ApiType.CLAIM,
              CLAIM,
              "metadata: {annotations: {nudged: '%d'}}".formatted(Instant.now().getEpochSecond()));
          return pod().filter(pod -> !pod.node().isEmpty()).isPresent();
        });
    double seconds = down.join();
    List.of(old, copy)
        .forEach(volume -> patchVolume(volume, "persistentVolumeReclaimPolicy: Delete"));
    return seconds;
  }

  private void copy(Child set, boolean last) {
    CopyPod.Copy claims =
        new CopyPod.Copy(
            "data",
            CLAIM,
            "next",
            BigDecimal.valueOf(4L << 30),
            ProgramUser.of(set.template(), "data"),
            CopyUser.ROOT,
            false);
    CopyPod copy =
        new CopyPod(
            HelperOwner.ofSet("db"),
            set.meta(),
            "",
            new CopyPod.Settings(copyImage, true, HelperPodsSpec.NONE),
            set.template(),
            set.template(),
            List.of(claims),
            new CopyPod.Pinned(pod().orElseThrow().node()),
            last);
    ObjectNode pod = copy.object(copy.variants().get(0));
    pod.withObjectProperty("metadata").remove("ownerReferences");
    String name = Meta.of(stage.apply(pod.toString())).name();
    await(() -> Pod.finished(stage.find(ApiType.POD, name).orElseThrow()));
    JsonNode status = stage.find(ApiType.POD, name).orElseThrow().path("status");
    if (!status.path("phase").asText().equals("Succeeded")) {
      throw new IllegalStateException("the copy failed: " + status);
    }
    delete(ApiType.POD, name);
  }

  /** Returns once the pod is Ready. The time is from its delete until its successor is Ready. */
  private CompletableFuture<Double> downTime() {
    await(() -> pod().filter(Pod::ready).isPresent());
    String first = pod().orElseThrow().meta().uid();
    return CompletableFuture.supplyAsync(
        () -> {
          await(() -> pod().filter(pod -> !pod.meta().deleting()).isEmpty());
          long start = System.nanoTime();
          await(
              () ->
                  pod().filter(pod -> pod.ready() && !pod.meta().uid().equals(first)).isPresent());
          return (System.nanoTime() - start) / 1e9;
        });
  }

  private static void await(BooleanSupplier condition) {
    if (!Await.within(Duration.ofMinutes(5), condition)) {
      throw new IllegalStateException("gave up waiting");
    }
  }

  private Optional<Pod> pod() {
    return stage.find(ApiType.POD, "db-0").map(Pod::of);
  }

  private Optional<Claim> claim(String name) {
    return stage.find(ApiType.CLAIM, name).map(Claim::of);
  }

  private void delete(ApiType type, String name) {
    stage.cluster().delete(stage.find(type, name).orElseThrow(), "Background");
  }

  private void patchVolume(String name, String spec) {
    stage
        .cluster()
        .api()
        .send(Request.mergePatch(ApiType.VOLUME.at("", name), Yaml.parse("spec: {" + spec + "}")));
  }
}
