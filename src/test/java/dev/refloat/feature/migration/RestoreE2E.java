package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.e2e.Installation;
import dev.refloat.e2e.Mortal;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Volume;
import dev.refloat.workload.VolumeSnapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Restores and reseeds of real volumes. It needs the StorageClass zonal with a default
 * VolumeSnapshotClass, and the image of examples/recipes/build-image. It runs alone, since another
 * test's chart would serve its namespaces.
 */
@Isolated
@EnabledIfSystemProperty(named = "e2e.recipes", matches = "true")
class RestoreE2E {
  private static final String POSTGRES_IMAGE = "localhost/refloat-recipes:1";

  /** Release 2 renames a column and then fails. Release 1 cannot start without that column. */
  private static final String POSTGRES =
      """
      sql() { psql -h /tmp -U postgres -Atc "$1"; }
      [ -d $PGDATA ] || initdb --auth trust --username postgres --no-sync
      pg_ctl --options '-k /tmp' --wait start
      sql 'create table if not exists orders (item text)'
      if [ $RELEASE = 2 ]; then sql 'alter table orders rename item to article'; sql 'select article from orders' && echo migrated; fi
      sql 'select item from orders' || { pg_ctl stop; exit 1; }
      trap 'pg_ctl stop; exit' TERM
      touch /tmp/ready
      sleep 86400 & wait
      """;

  /** The same in small. Each start is in its journal. */
  private static final String JOURNAL =
      """
      cd /data
      [ $RELEASE = 2 ] && touch converted
      echo "release $RELEASE" >>journal; sync
      [ -e converted ] && exit 1
      trap exit TERM
      touch /tmp/ready
      sleep 86400 & wait
      """;

  @Test
  void aMigratedPostgresGoesBackAndAKilledOperatorRestoresAndReseeds(@TempDir Path folder) {
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage postgres = refloat.stage("restore-postgres");
        Stage undone = refloat.stage("restore-undo");
        Stage restored = refloat.stage("restore-killed");
        Stage reseeded = refloat.stage("reseed-killed")) {
      refloat.installOrUpgrade(
          "replicaCount=1,snapshots.enabled=true,watchNamespaces={restore-postgres,restore-undo}");

      Stream.<Runnable>of(
              () -> abortBringsBackTheOldReleaseOnTheOldData(postgres),
              () -> undoRestoresSeveralReplicasOnlyWithForce(undone),
              () -> aKilledOperatorRestoresAfterAPlainAbort(restored),
              () -> aKilledOperatorReseeds(reseeded))
          .map(story -> CompletableFuture.runAsync(story, task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);

      Stream.of(postgres, undone, restored, reseeded)
          .forEach(
              stage ->
                  stage
                      .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
                      .run()
                      .orThrow());
    }
  }

  private static void abortBringsBackTheOldReleaseOnTheOldData(Stage stage) {
    App db =
        stage.running(
            spec(POSTGRES_IMAGE, POSTGRES)
                .container("securityContext: {runAsUser: 65534}")
                .pod(
                    "initContainers: [{name: own, image: '%s', command: [chown, '65534', /data], volumeMounts: [{name: data, mountPath: /data}]}]"
                        .formatted(POSTGRES_IMAGE)));
    sql(stage, "insert into orders values ('the last before the release')");
    String volume = volume(stage, "data-db-0");

    db.edit(spec -> release(spec, 2))
        .await(
            "to migrate its data and fail",
            () -> fails(db) && stage.kubectl("logs", "db-0").run().output().contains("migrated"));
    db.await("to have its snapshot", () -> hasSnapshot(stage));
    assertThat(Cli.run(stage, "abort", "--restore", "--dry-run", "msts/db").orThrow())
        .contains("drops all writes since", "is unchanged");
    assertThat(Cli.run(stage, "abort", "--restore", "msts/db").orThrow())
        .containsPattern(
            "pod db-0: PVC data-db-0 goes back to VolumeSnapshot data-db-0-\\w+, which drops all"
                + " writes since 2");

    db.await("to run again", () -> isBack(stage, db, "db-0"));
    assertThat(sql(stage, "select item from orders")).isEqualTo("the last before the release");
    assertThat(db.replacedPods()).as("the old release never met the migrated data").hasSize(2);
    assertIsRetired(stage, volume);
  }

  private static void undoRestoresSeveralReplicasOnlyWithForce(Stage stage) {
    App db =
        stage.running(
            spec(Installation.property("app1"), JOURNAL)
                .replicas(2)
                .policy("Parallel")
                .partition(1));
    String volume = volume(stage, "data-db-1");
    db.edit(spec -> release(spec, 3))
        .awaitReady()
        .await("to have its snapshot", () -> hasSnapshot(stage));

    Cli refused = Cli.run(stage, "undo", "--restore", "msts/db");
    assertThat(refused.out()).contains("pod db-1: PVC data-db-1").doesNotContain("db-0");
    assertThat(refused.err()).contains("it has 2 replicas", "add --force");
    Cli.run(stage, "undo", "--restore", "--force", "msts/db").orThrow();

    db.await("to run again", () -> isBack(stage, db, "db-1"));
    assertThat(journal(stage, "db-1")).containsExactly("release 1", "release 1");
    assertIsRetired(stage, volume);
  }

  private static void aKilledOperatorRestoresAfterAPlainAbort(Stage stage) {
    App db = stage.apply(spec(Installation.property("app1"), JOURNAL).deletingClaims());
    Mortal operator = new Mortal(stage, "db", "");
    operator.runUntil(() -> state(stage), write -> db.isReady());
    String volume = volume(stage, "data-db-0");
    db.edit(spec -> release(spec, 2));
    operator.runUntil(
        () -> state(stage), write -> write.isEmpty() && fails(db) && hasSnapshot(stage));

    Cli.run(stage, "abort", "msts/db").orThrow();
    operator.runUntil(
        () -> state(stage),
        write -> db.ready().orElseThrow().message().contains("kubectl refloat abort --restore"));
    Cli.run(stage, "abort", "--restore", "msts/db").orThrow();

    operator.runUntil(() -> state(stage), write -> write.isEmpty() && isBack(stage, db, "db-0"));
    assertThat(journal(stage, "db-0")).containsExactly("release 1", "release 1");
    assertIsRetired(stage, volume);
  }

  private static void aKilledOperatorReseeds(Stage stage) {
    App db =
        stage.apply(
            spec(Installation.property("app1"), JOURNAL)
                .replicas(2)
                .policy("Parallel")
                .deletingClaims());
    Mortal operator = new Mortal(stage, "db", "");
    operator.runUntil(() -> state(stage), write -> db.isReady());
    String volume = volume(stage, "data-db-1");

    stage.kubectl("exec", "db-1", "--", "sh", "-c", "echo old >>/data/journal").run().orThrow();

    assertThat(Cli.run(stage, "reseed", "db-1").orThrow())
        .contains(volume + " is kept as a retired PVC");

    operator.runUntil(
        () -> state(stage), write -> write.isEmpty() && isBack(stage, db, "db-1") && db.isReady());
    assertThat(journal(stage, "db-1")).containsExactly("release 1");
    assertThat(db.replacedPods()).containsOnly("db-1");
    assertIsRetired(stage, volume);
  }

  private static Spec spec(String image, String program) {
    Spec spec =
        Spec.statefulSet("db")
            .replicas(1)
            .image(image)
            .size("256Mi")
            .claim("spec: {storageClassName: zonal}")
            .spec("storage: {snapshots: {}}")
            .pod("terminationGracePeriodSeconds: 60")
            .container(
                "readinessProbe: {exec: {command: [test, -f, /tmp/ready]}, periodSeconds: 1}");
    spec.object()
        .withObject("/spec/template/spec/containers/0")
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(program);
    return release(spec, 1);
  }

  private static Spec release(Spec spec, int number) {
    return spec.container(
        "env: [{name: RELEASE, value: '%d'}, {name: PGDATA, value: /data/pg}]".formatted(number));
  }

  private static boolean fails(App db) {
    return db.pod("db-0").filter(Pod::fails).isPresent();
  }

  private static boolean hasSnapshot(Stage stage) {
    return stage.list(ApiType.VOLUME_SNAPSHOT, "").stream()
        .map(VolumeSnapshot::of)
        .anyMatch(snapshot -> snapshot.readyToUse() && !snapshot.isPending());
  }

  /** Whether the pod is Ready, and the replacement of its PVC is over. */
  private static boolean isBack(Stage stage, App db, String pod) {
    return !stage.list(ApiType.CLAIM, Keys.RETIRED_FROM).isEmpty()
        && stage.find(ApiType.REVISION, MigrationRecord.name("db")).isEmpty()
        && db.pod(pod).filter(found -> found.ready() && found.stays()).isPresent();
  }

  private static void assertIsRetired(Stage stage, String volume) {
    assertThat(stage.list(ApiType.CLAIM, Keys.RETIRED_FROM))
        .map(Claim::of)
        .singleElement()
        .matches(claim -> claim.bound() && claim.volumeName().equals(volume));
    assertThat(stage.cluster().api().list(ApiType.VOLUME, "", ""))
        .map(Volume::of)
        .filteredOn(each -> each.claim().startsWith(stage.namespace() + "/"))
        .hasSameSizeAs(stage.list(ApiType.CLAIM, ""))
        .allMatch(each -> each.policy().equals("Delete"));
  }

  private static String volume(Stage stage, String claim) {
    return Claim.of(stage.find(ApiType.CLAIM, claim).orElseThrow()).volumeName();
  }

  private static String sql(Stage stage, String statement) {
    return stage
        .kubectl(
            "exec",
            "db-0",
            "-c",
            "app",
            "--",
            "psql",
            "-h",
            "/tmp",
            "-U",
            "postgres",
            "-Atc",
            statement)
        .run()
        .orThrow()
        .strip();
  }

  private static List<String> journal(Stage stage, String pod) {
    return stage
        .kubectl("exec", pod, "--", "cat", "/data/journal")
        .run()
        .orThrow()
        .lines()
        .toList();
  }

  private static String state(Stage stage) {
    return stage.kubectl("get", "msts,pods,pvc", "-o", "wide").run().output();
  }
}
