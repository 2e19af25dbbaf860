package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Commits and their reverts under a real Argo CD, with the project's health script, actions and
 * example Application. Health must be true, and no healthy pod or volume may be lost.
 *
 * <p>The program {@code e2e.argocd} runs Argo CD, and serves each repository in {@code
 * e2e.gitFolder} on loopback.
 */
@Isolated
@EnabledIfSystemProperty(named = "e2e.argocd", matches = ".+")
class ArgoCdE2E {
  private static final String SETTINGS =
      "components: [../refloat]\nconfigMapGenerator: [{name: settings, literals: [MODE=%s]}]";
  private static final String APPROVAL = "steps: [{replicas: 1, approval: true}]";

  /** It is always Ready, and serves /ok unless its MODE is bad. */
  private static final String PROGRAM =
      "trap exit TERM; [ -e /data/id ] || cat /proc/sys/kernel/random/uuid >/data/id; [ \"$MODE\" ="
          + " bad ] || touch /tmp/ok; httpd -p 8080 -h /tmp; sleep 9999 & wait";

  @TempDir static Path folder;
  private static Installation installation;
  private static Process argocd;

  private final Stage stage =
      installation.stage("argo-" + UUID.randomUUID().toString().substring(0, 8));
  private final ArgoApplication git = new ArgoApplication(stage);
  private final Spec plain = workload();
  private final App db = stage.watching(plain);
  private List<String> data = List.of();

  @BeforeAll
  static void start() throws IOException {
    installation = new Installation(Helm.V4, folder);
    ProcessBuilder serve =
        new ProcessBuilder(Installation.property("argocd"), "serve")
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/argocd.log").toFile());
    // What sync-timeout.yaml sets, but shorter.
    serve.environment().put("ARGOCD_APPLICATION_CONTROLLER_SYNC_TIMEOUT", "30");
    argocd = serve.start();
    installation.installOrUpgrade(
        "replicaCount=1,config.enabled=true,migration.enabled=true,migration.image="
            + Installation.property("copyImage"));
    ObjectNode patch = Json.object();
    patch
        .putObject("data")
        .put("kustomize.buildOptions", "--enable-helm")
        .put(
            "resource.customizations.health.refloat.dev_ManagedStatefulSet",
            Files.readString(Path.of("deploy/argocd/health.lua")))
        .put(
            "resource.customizations.actions.refloat.dev_ManagedStatefulSet",
            Files.readString(Path.of("deploy/argocd/actions.yaml")));
    Await.until(
        "Argo CD",
        () ->
            installation
                .cluster
                .kubectl("get", "-n", "argocd", "appproject", "default")
                .run()
                .succeeded());
    installation
        .cluster
        .kubectl("patch", "-n", "argocd", "configmap", "argocd-cm", "-p", patch.toString())
        .run()
        .orThrow();
  }

  @AfterAll
  static void stop() {
    argocd.destroy();
    installation.close();
  }

  @AfterEach
  void tearDown() {
    git.close();
    stage.close();
    installation
        .cluster
        .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
        .run()
        .orThrow();
  }

  private static Spec workload() {
    Spec spec =
        Spec.statefulSet("db")
            .replicas(2)
            .image(Installation.property("app1"))
            .deletingClaims()
            .claim("spec: {storageClassName: standard}");
    spec.object()
        .withObject("/spec/template/spec/containers/0")
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(PROGRAM);
    return spec;
  }

  private Spec configured() {
    return plain.container("envFrom: [{configMapRef: {name: settings}}]");
  }

  private void begin() {
    git.awaitHealth("Healthy");
    db.await(
            "to run",
            () -> db.all(ApiType.POD).stream().map(Pod::of).filter(Pod::ready).count() == 2)
        .startAfresh();
    data = data();
  }

  private List<String> data() {
    return Stream.of("db-0", "db-1")
        .map(
            pod ->
                stage
                    .kubectl(
                        "exec",
                        pod,
                        "--",
                        "sh",
                        "-c",
                        "until [ -s /data/id ]; do sleep 1; done; cat /data/id")
                    .run()
                    .orThrow())
        .toList();
  }

  private void assertHealthyWithItsData() {
    git.await("to be Ready", any -> db.isReady()).awaitHealth("Healthy");
    assertThat(data()).isEqualTo(data);
    assertThat(db.fewestReady()).isPositive();
  }

  private List<String> settings() {
    return stage.list(ApiType.CONFIG_MAP, "").stream()
        .map(map -> Meta.of(map).name())
        .filter(name -> name.startsWith("settings-"))
        .toList();
  }

  @Test
  void aChartIsConvertedAndTakenBackWithNoRestartAndThenRollsNatively() {
    String chart = "helmGlobals: {chartHome: charts}\nhelmCharts: [{name: db, releaseName: db}]\n";
    git.with("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}")
        .with("charts/db/values.yaml", "{}")
        .with("charts/db/templates/db.yaml", plain.asNative().object().toPrettyString())
        .commit(chart);
    begin();
    Cli.run(stage, "adopt", "sts/db").orThrow();

    git.commit(
        chart
            + """
            components: [../refloat]
            transformers: [../refloat/convert-last]
            patches: [{target: {name: db}, patch: '- {op: add, path: /spec/rollout, value: {}}'}]
            """);
    assertHealthyWithItsData();
    assertThat(db.closed()).isTrue();

    git.commit(chart)
        .await("to prune", any -> stage.list(ApiType.resource(Kind.STATEFUL_SET), "").isEmpty())
        .awaitHealth("Healthy");
    assertThat(db.replacedPods()).isEmpty();

    String next = Installation.property("app2");
    git.with("charts/db/templates/db.yaml", plain.image(next).asNative().object().toPrettyString())
        .commit(chart);
    db.await("to roll", () -> db.images().equals(List.of(next, next)));
    git.awaitHealth("Healthy");
    assertThat(data()).isEqualTo(data);
  }

  @Test
  void argoCdShowsABadImageAsDegradedAndItsRevertAsHealthy() {
    git.commit(plain, "");
    begin();

    git.commit(plain.image("testbed.local/app:missing").spec("progressDeadlineSeconds: 5"), "")
        .awaitHealth("Degraded");
    git.commit(plain, "");

    assertHealthyWithItsData();
    assertThat(db.replacedPods()).containsOnly("db-1");
  }

  @Test
  void aReleaseThatFailsItsCheckGoesBackToItsConfigMapWhichIsPrunedLast() {
    Spec checked =
        configured()
            .spec("recovery: {autoRollback: true}")
            .rollout(
                "checks: [{name: serves, httpGet: {path: /ok, port: 8080}, intervalSeconds: 1,"
                    + " failureLimit: 4}]");
    git.commit(checked, SETTINGS.formatted("good"));
    begin();

    git.commit(checked, SETTINGS.formatted("bad"))
        .awaitHealth("Degraded")
        .await(
            "to go back", any -> db.replacedPods().size() == 2 && db.status().readyReplicas() == 2);
    git.commit(checked, SETTINGS.formatted("good"));

    assertHealthyWithItsData();
    assertThat(db.replacedPods()).containsOnly("db-1");
    assertThat(stage.kubectl("exec", "db-1", "--", "sh", "-c", "echo $MODE").run().orThrow())
        .startsWith("good");
  }

  @Test
  void aBadEditOfAConfigMapReachesOnePodAndGoesBackAndItsRevertIsHealthy() {
    String inPlace = SETTINGS + "\ngeneratorOptions: {disableNameSuffixHash: true}";
    Spec checked =
        configured()
            .spec("{revisionHistoryLimit: 0, recovery: {autoRollback: true}}")
            .rollout(
                "{configMaps: [settings], checks: [{name: serves, httpGet: {path: /ok, port: 8080},"
                    + " intervalSeconds: 1, failureLimit: 4}]}");
    git.commit(checked, inPlace.formatted("good"));
    begin();
    List<String> goodCopy = settings();

    git.commit(checked, inPlace.formatted("bad"))
        .awaitHealth("Degraded")
        .await(
            "to go back",
            any ->
                db.replacedPods().size() == 2
                    && db.pod("db-1").filter(pod -> pod.ready() && pod.stays()).isPresent());
    assertThat(stage.kubectl("exec", "db-1", "--", "sh", "-c", "echo $MODE").run().orThrow())
        .startsWith("good");

    git.commit(checked, inPlace.formatted("good"));
    assertHealthyWithItsData();
    assertThat(db.replacedPods()).containsOnly("db-1");
    assertThat(goodCopy).hasSize(1);
    git.await(
        "to be in sync, with one copy",
        status ->
            status.at("/sync/status").asText().equals("Synced") && settings().equals(goodCopy));
  }

  @Test
  void aClaimGrowsAndItsRevertKeepsItAsItIs() {
    git.commit(plain, "");
    begin();

    for (Spec spec : List.of(plain.size("2Gi"), plain)) {
      git.commit(spec, "");
      assertHealthyWithItsData();
      assertThat(db.all(ApiType.CLAIM))
          .map(claim -> Claim.of(claim).spec().size())
          .containsExactly("2Gi", "2Gi");
    }
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void theDataFollowsAChangeOfClassAndItsRevert() {
    Spec copying = plain.spec("storage: {migration: Copy}");
    git.commit(copying, "");
    begin();

    for (String storageClass : List.of("fixed", "standard")) {
      git.commit(copying.claim("spec: {storageClassName: %s}".formatted(storageClass)), "");
      assertHealthyWithItsData();
      assertThat(Stream.of("data-db-0", "data-db-1"))
          .allMatch(
              name ->
                  Claim.of(stage.find(ApiType.CLAIM, name).orElseThrow())
                      .storageClass()
                      .equals(storageClass));
    }
  }

  @Test
  void anApprovalArrivesByCommitWhileTheSyncWaitsToPrune() {
    Spec stepping = configured().rollout(APPROVAL);
    git.commit(stepping, SETTINGS.formatted("one"));
    begin();
    git.commit(stepping, SETTINGS.formatted("two")).awaitHealth("Suspended");
    assertThat(settings()).hasSize(2);

    git.commit(
        stepping.metadata(
            "annotations: {refloat.dev/approved: '%s'}"
                .formatted(db.status().rollout().approval())),
        SETTINGS.formatted("two"));

    assertHealthyWithItsData();
    git.await("to prune", any -> settings().size() == 1);
  }

  @Test
  void eachActionHasItsEffectAndSelfHealUndoesNone() throws IOException {
    String next = Installation.property("app2");
    git.commit(plain.rollout(APPROVAL), "");
    begin();
    git.commit(plain.rollout(APPROVAL).image(next), "").awaitHealth("Suspended");

    runAction("abort");
    git.awaitHealth("Degraded")
        .await(
            "to go back", any -> !db.images().contains(next) && db.status().readyReplicas() == 2);
    runAction("pause");
    runAction("retry");
    db.awaitReason(Reason.Paused);
    assertThat(db.images()).doesNotContain(next);
    runAction("resume");
    db.awaitReason(Reason.AwaitingApproval);
    runAction("promote");

    assertHealthyWithItsData();
    assertThat(db.images()).containsOnly(next);
    git.await("to be in sync", status -> status.at("/sync/status").asText().equals("Synced"));
  }

  @Test
  void planTriesANewCheckOnAPodThatRuns() {
    stage.running(plain.replicas(1));
    Spec edit =
        plain
            .replicas(1)
            .rollout(
                "checks: [{name: right, httpGet: {path: /ok, port: 8080}}, {name: wrong, httpGet:"
                    + " {path: /ko, port: 8080}}]");

    Await.until(
        "the program to serve",
        () -> {
          String said = Cli.reading(edit.object().toString(), stage, "plan", "-f", "-").orThrow();
          return said.contains(
                  "check wrong fails on pod db-0, which runs now: the answer has status 404")
              && !said.contains("new check right");
        });
  }

  /**
   * The command only shows the change, through a diff program. This one prints the result instead.
   */
  private void runAction(String action) throws IOException {
    Path own = Files.createDirectories(folder.resolve(stage.namespace()));
    Path resource =
        Files.writeString(
            own.resolve("resource.yaml"),
            stage.kubectl("get", "msts", "db", "-o", "yaml").run().orThrow());
    Path config =
        Files.writeString(
            own.resolve("argocd-cm.yaml"),
            installation
                .cluster
                .kubectl("get", "-n", "argocd", "configmap", "argocd-cm", "-o", "yaml")
                .run()
                .orThrow());
    Path diff =
        Files.writeString(
            own.resolve("diff"), "#!/bin/sh\ncp \"$2\" " + own.resolve("result.yaml") + "\n");
    assertThat(diff.toFile().setExecutable(true)).isTrue();
    Command overrides =
        Command.of(
                Installation.property("argocdCli"),
                "admin",
                "settings",
                "resource-overrides",
                "--argocd-cm-path",
                config.toString())
            .with("KUBECTL_EXTERNAL_DIFF", diff);
    assertThat(overrides.and("list-actions", resource.toString()).run().orThrow())
        .containsPattern(action + "\\s+false");

    overrides.and("run-action", resource.toString(), action).run().orThrow();

    // As Argo CD's API server does, it sends only the difference.
    stage.patch(
        ApiType.resource(Kind.STATEFUL_SET),
        "db",
        mergePatch(Yaml.read(resource), Yaml.read(own.resolve("result.yaml"))).toString());
  }

  private static JsonNode mergePatch(JsonNode before, JsonNode after) {
    if (!before.isObject() || !after.isObject()) {
      return after;
    }
    ObjectNode patch = Json.object();
    Json.keys(before).stream().filter(key -> !after.has(key)).forEach(patch::putNull);
    Json.keys(after).stream()
        .filter(key -> !after.path(key).equals(before.path(key)))
        .forEach(key -> patch.set(key, mergePatch(before.path(key), after.path(key))));
    return patch;
  }
}
