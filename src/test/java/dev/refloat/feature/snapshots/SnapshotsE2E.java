package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Await;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.e2e.Installation;
import dev.refloat.e2e.Mortal;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import dev.refloat.workload.VolumeSnapshot;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Real snapshots of real volumes. It needs the StorageClass zonal, and the VolumeSnapshotClasses
 * zonal and failing. It runs alone, since another test's chart would serve its namespaces.
 */
@Isolated
@EnabledIfSystemProperty(named = "e2e.nodePower", matches = ".+")
class SnapshotsE2E {
  /** It never syncs, so its last line reaches the disk only with the unmount. */
  private static final String WRITER =
      """
      command: [sh, -c, 'cd /data; trap "echo stop $V >>journal; exit" TERM; echo start $V >>journal; sleep 86400 & wait']
      env: [{name: V, value: old}]
      """;

  private static final String READER =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: reader}
      spec:
        restartPolicy: Never
        containers: [{name: app, image: '%s', command: [cat, /data/journal], volumeMounts: [{name: data, mountPath: /data}]}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: restored}}]
      """;

  @Test
  void aSnapshotHasTheOldPodsLastWriteAndOneThatFailsReturnsThePodAsItWas(@TempDir Path folder) {
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage underChart = refloat.stage("snapshots-chart");
        Stage killed = refloat.stage("snapshots-killed");
        Stage failing = refloat.stage("snapshots-failing")) {
      refloat.installOrUpgrade(
          "replicaCount=1,snapshots.enabled=true,watchNamespaces={snapshots-chart}");

      CompletableFuture.allOf(
              inAThread(() -> theChartsOperatorTakesItAndTheCommandsShowIt(underChart)),
              inAThread(() -> anOperatorThatIsKilledAfterEachWriteTakesItToo(killed)),
              inAThread(() -> aClassThatFailsCostsOneRestart(failing)))
          .join();

      for (Stage stage : List.of(underChart, killed, failing)) {
        assertThat(stage.witness().lostClaims()).isEmpty();
        stage.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
      }
    }
  }

  private static void theChartsOperatorTakesItAndTheCommandsShowIt(Stage stage) {
    App db = stage.running(spec("{}"));
    assertThat(
            Cli.reading(release(db.spec()).object().toString(), stage, "plan", "-f", "-").orThrow())
        .contains("claim data-db-0: snapshotted once pod db-0 has stopped");

    db.edit(SnapshotsE2E::release).awaitReady();

    VolumeSnapshot snapshot = assertSnapshotEndsWithTheOldPod(stage);
    assertThat(Cli.run(stage, "history", "msts/db").orThrow())
        .containsPattern("\n2 +1 +\\S+ +Ready +" + snapshot.name());
    assertThat(Cli.run(stage, "status", "msts/db").orThrow())
        .contains(
            snapshot.name() + " of PVC data-db-0, before revision " + db.status().updateRevision());
  }

  private static void anOperatorThatIsKilledAfterEachWriteTakesItToo(Stage stage) {
    App db = stage.apply(spec("className: zonal"));
    Mortal operator = new Mortal(stage, "db", "");
    operator.runUntil(db::reason, write -> write.isEmpty() && db.isReady());

    db.edit(SnapshotsE2E::release);
    operator.runUntil(db::reason, write -> write.isEmpty() && db.isReady());

    assertSnapshotEndsWithTheOldPod(stage);
  }

  private static void aClassThatFailsCostsOneRestart(Stage stage) {
    App db = stage.apply(spec("className: failing"));
    Mortal operator = new Mortal(stage, "db", "");
    operator.runUntil(db::reason, write -> write.isEmpty() && db.isReady());

    db.edit(SnapshotsE2E::release);
    operator.runUntil(
        db::reason,
        write ->
            db.ready().filter(ready -> ready.message().contains("the driver says")).isPresent());
    // As if the two minutes had passed.
    stage
        .kubectl(
            "annotate", "--overwrite", "pod", "db-0", "refloat.dev/snapshot-since=" + Instant.EPOCH)
        .run()
        .orThrow();
    operator.runUntil(
        db::reason,
        write ->
            write.isEmpty()
                && db.pod("db-0").filter(pod -> pod.ready() && pod.stays()).isPresent());
    operator.pass();

    assertThat(db.reason()).isEqualTo("SnapshotFailed");
    awaitJournal(stage, "start old\nstop old\nstart old\n");
    db.await("its snapshot to go", () -> snapshots(stage).isEmpty());
  }

  private static VolumeSnapshot assertSnapshotEndsWithTheOldPod(Stage stage) {
    awaitJournal(stage, "start old\nstop old\nstart new\n");
    Await.until(
        "a snapshot that is ready",
        () -> snapshots(stage).stream().anyMatch(VolumeSnapshot::readyToUse));
    assertThat(snapshots(stage)).hasSize(1);
    VolumeSnapshot snapshot = snapshots(stage).get(0);
    stage.apply(
        """
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: restored}
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: zonal
          resources: {requests: {storage: 64Mi}}
          dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: %s}
        """
            .formatted(snapshot.name()));
    stage.apply(READER.formatted(Installation.property("app1")));
    Await.until(
        "the reader to end", () -> Pod.finished(stage.find(ApiType.POD, "reader").orElseThrow()));
    assertThat(stage.kubectl("logs", "reader").run().orThrow()).isEqualTo("start old\nstop old\n");
    return snapshot;
  }

  private static void awaitJournal(Stage stage, String lines) {
    Supplier<String> journal =
        () -> stage.kubectl("exec", "db-0", "--", "cat", "/data/journal").run().output();
    Await.until(journal, () -> journal.get().equals(lines));
  }

  private static List<VolumeSnapshot> snapshots(Stage stage) {
    return VolumeSnapshots.read(stage.cluster().api(), stage.namespace(), "db").all();
  }

  private static Spec spec(String snapshots) {
    return Spec.statefulSet("db")
        .replicas(1)
        .image(Installation.property("app1"))
        .container(WRITER)
        .pod("terminationGracePeriodSeconds: 30")
        .size("64Mi")
        .claim("spec: {storageClassName: zonal}")
        .snapshots(snapshots);
  }

  private static Spec release(Spec spec) {
    return spec.container("env: [{name: V, value: new}]");
  }

  private static CompletableFuture<Void> inAThread(Runnable story) {
    return CompletableFuture.runAsync(story, task -> new Thread(task).start());
  }
}
