package dev.refloat.api;

import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StoredObjects;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the built jar and saves what it stores, for {@link UpgradeIT}. Run it at each release. */
public final class ReleaseRecorder {
  static final String NAMESPACE = "released";
  static final String MID_RECREATE = "growing";

  /** For one version of Kubernetes, since another would hash the same templates differently. */
  static final Path FILE =
      Path.of("src/test/resources/released/objects-on-" + Binaries.KUBERNETES + ".jsonl");

  private ReleaseRecorder() {}

  public static void main(String[] arguments) throws Exception {
    try (LocalCluster local = LocalCluster.start(Binaries.obtain(), "");
        Stage stage = new Stage(local.cluster(), NAMESPACE)) {
      Daemon operator = local.background("refloat", local.cluster().refloat("run"));
      List<App> atRest = workloadsWithAPast(stage);
      App growing = stage.apply(statefulSet(MID_RECREATE).replicas(2).deletingClaims());
      atRest.forEach(App::awaitReady);
      stopInTheGap(local, operator, growing.awaitReady());
      StoredObjects.in(local.cluster(), NAMESPACE).write(FILE);
    }
    System.out.println("Wrote " + FILE);
    System.exit(0);
  }

  private static List<App> workloadsWithAPast(Stage stage) {
    App db =
        stage.apply(
            statefulSet("db")
                .replicas(2)
                .deletingClaims()
                .metadata("{labels: {team: a}, annotations: {note: b}}")
                .claim("metadata: {labels: {team: a, version: '1'}}")
                .container("{env: [{name: A, value: b}], resources: {limits: {cpu: 1000m}}}"));
    App canary = stage.apply(statefulSet("canary").replicas(2).partition(1));
    App web = stage.apply(deployment("web").replicas(2).spec("recovery: {autoRollback: true}"));
    Spec legacy = statefulSet("adopted").replicas(2).policy("Parallel");
    stage.running(legacy.asNative().metadata("annotations: {refloat.dev/adopt: 'true'}"));
    App adopted = stage.apply(legacy.spec("replicas: null"));

    db.awaitReady().edit(spec -> spec.size("2Gi"));
    canary.awaitReady().setImage(NEXT);
    web.awaitReady().setImage(NEXT).awaitReady();
    stage.kubectl("rollout", "restart", "deployment/web").run().orThrow();
    stage.kubectl("rollout", "status", "deployment/web").run().orThrow();
    return List.of(db, canary, web, adopted);
  }

  /** Lets the operator and the controllers take turns, so that the kill cannot come too late. */
  private static void stopInTheGap(LocalCluster local, Daemon operator, App set)
      throws IOException {
    local.stopControllerManager();
    set.edit(spec -> spec.size("2Gi").policy("Parallel"));
    set.await(
        "to retain its claims",
        () ->
            set.child()
                .at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                .asText()
                .equals("Retain"));

    operator.signal("STOP");
    local.restartControllerManager();
    set.await(
        "to let go of its claims",
        () ->
            observed(set.child())
                && set.all(ApiType.CLAIM).stream().allMatch(it -> Meta.of(it).owners().isEmpty()));

    local.stopControllerManager();
    operator.signal("CONT");
    set.await("to be deleted", () -> Meta.of(set.child()).deleting());

    operator.close();
    local.restartControllerManager();
    Await.until("the old set to go", () -> set.findChild().isEmpty());
  }

  private static boolean observed(JsonNode set) {
    return set.at("/status/observedGeneration").equals(set.at("/metadata/generation"));
  }
}
