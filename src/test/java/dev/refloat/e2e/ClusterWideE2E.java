package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Row;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The image and the chart under Helm 4, watching the whole cluster. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterWideE2E {
  private static final String POLICY =
      "apiVersion: admissionregistration.k8s.io/v1\nmetadata: {name: hold-the-gap}\n";

  private final AtomicInteger namespaces = new AtomicInteger();
  private Installation refloat;
  private Stage stage;

  @BeforeAll
  void install(@TempDir Path folder) {
    refloat = new Installation(Helm.V4, folder);
  }

  @BeforeEach
  void setUp() {
    refloat.installOrUpgrade("log.format=text,config.enabled=true");
    stage = refloat.stage("wide-" + namespaces.incrementAndGet());
  }

  @AfterEach
  void tearDown() {
    stage.close();
    stage
        .cluster()
        .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
        .run()
        .orThrow();
  }

  @AfterAll
  void uninstall() {
    refloat.close();
  }

  @Test
  void theDemoCasesPass() throws Exception {
    refloat.assertDemoCasesPass(stage);
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "GROWTH",
        "CLAIM_ADDED",
        "SERVICE",
        "SELECTOR_VALUE",
        "DEPLOYMENT_SELECTOR_EXTENDED"
      })
  void immutableChangesKeepTheFileOnEachVolume(Row row) {
    Spec spec = refloat.containers.version(row.start("app").replicas(2), 1);
    App app = stage.running(spec);

    List<String> data = refloat.containers.data(stage, app);

    row.play(app, app::awaitReady);

    if (spec.kind() == Kind.STATEFUL_SET) {
      assertThat(refloat.containers.data(stage, app)).isEqualTo(data);
    }
  }

  @Test
  void helmWaitsForThePodsFailsOnAHoldAndRollsBack(@TempDir Path chart) throws IOException {
    Spec db = refloat.containers.version(Spec.statefulSet("db").replicas(2), 1);
    upgrade(chart, db, "5m").orThrow();
    assertThat(stage.list(ApiType.POD, "")).map(Pod::of).hasSize(2).allMatch(Pod::ready);
    App app = stage.watching(db).startAfresh();
    List<String> data = refloat.containers.data(stage, app);

    // The command itself is given two minutes, so it cannot have waited for its timeout.
    Command.Result held = upgrade(chart, db.spec("priorityClassName: hihg"), "1h");
    assertThat(held.succeeded()).isFalse();
    assertThat(held.output())
        .contains("no PriorityClass with name hihg was found", "Nothing was changed");

    assertThat(
            upgrade(
                    chart,
                    db.image("localhost/missing:1").container("imagePullPolicy: Never"),
                    "5s")
                .succeeded())
        .isFalse();
    app.awaitBroken("db-1").startAfresh();
    refloat.helm("rollback", "db", "1", "--namespace", stage.namespace(), "--wait").run().orThrow();

    assertThat(app.isReady()).isTrue();
    assertThat(app.replacedPods()).containsExactly("db-1");
    assertThat(refloat.containers.data(stage, app)).isEqualTo(data);
  }

  @Test
  void helmFailsOnABadConfigMapThatReachesOnePodAndItsRollbackEndsReady(@TempDir Path chart)
      throws IOException {
    Spec db =
        refloat
            .containers
            .version(Spec.statefulSet("db").replicas(2), 1)
            .container(
                "env: [{name: CONFIG, valueFrom: {configMapKeyRef: {name: settings, key:"
                    + " CONFIG}}}]")
            .rollout("configMaps: [settings]");
    upgradeWithConfig(chart, db, "good").orThrow();
    App app = stage.watching(db).startAfresh();
    List<String> data = refloat.containers.data(stage, app);

    Command.Result bad =
        upgradeWithConfig(
            chart, db.spec("{progressDeadlineSeconds: 5, recovery: {autoRollback: true}}"), "bad");

    assertThat(bad.succeeded()).isFalse();
    assertThat(bad.output()).contains("last good template and config");
    refloat.helm("rollback", "db", "1", "--namespace", stage.namespace(), "--wait").run().orThrow();
    assertThat(app.isReady()).isTrue();
    assertThat(app.replacedPods()).containsOnly("db-1");
    assertThat(refloat.containers.data(stage, app)).isEqualTo(data);
    refloat.helm("uninstall", "db", "--namespace", stage.namespace()).run().orThrow();
    Await.until(
        "the copies to go",
        () -> stage.list(ApiType.CONFIG_MAP, "refloat.dev/config-of").isEmpty());
  }

  @Test
  void theStandbyFinishesTheRecreateOfALeaderThatWasDeleted() {
    App db =
        stage.running(
            refloat.containers.version(Spec.statefulSet("db").replicas(2).deletingClaims(), 1));
    List<String> before = db.identities(ApiType.POD, ApiType.CLAIM);
    List<String> data = refloat.containers.data(stage, db);
    JsonNode hold = holdInTheGap(db);
    String leader = refloat.leader();

    long deleted = System.nanoTime();
    stage
        .cluster()
        .delete(
            refloat.cluster.api().find(ApiType.POD, Installation.NAMESPACE, leader).orElseThrow(),
            "Background");
    Await.until("the leader to let go", () -> !refloat.leader().equals(leader));
    System.out.printf(
        "From the delete of the leader's pod to its release of the lease: %.1f s%n",
        (System.nanoTime() - deleted) / 1e9);
    // Were all let in at once, a pass that had just been refused could put the old set back.
    admitOnly("object.spec.podManagementPolicy == 'Parallel'");
    db.await("to be created again", () -> db.findChild().isPresent());
    System.out.printf(
        "From the delete of the leader's pod to the standby's first write: %.1f s%n",
        (System.nanoTime() - deleted) / 1e9);
    stage.cluster().delete(hold, "Background");

    assertThat(db.awaitReady().identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
    assertThat(refloat.containers.data(stage, db)).isEqualTo(data);
    assertThat(db.record()).isEmpty();
    assertThat(refloat.pods()).map(pod -> Meta.of(pod).name()).contains(refloat.leader());
  }

  @Test
  void upgradingAndUninstallingTheChartTouchNoWorkload() {
    App db = stage.running(refloat.containers.version(Spec.statefulSet("db").replicas(1), 1));
    App web = stage.running(refloat.containers.version(Spec.deployment("web").replicas(1), 1));
    List<JsonNode> children = List.of(db.child(), web.child());
    String leader = refloat.leader();
    String crd = "crd/" + Kind.STATEFUL_SET.crdName();
    stage
        .kubectl(
            "patch",
            crd,
            "--field-manager=helm",
            "--type=json",
            "-p",
            "[{\"op\":\"remove\",\"path\":\"/spec/names/shortNames\"}]")
        .run()
        .orThrow();

    refloat.installOrUpgrade("log.format=json");
    Await.until(
        "a new leader",
        () -> !Set.of("", leader).contains(refloat.leader()) && refloat.pods().size() == 2);
    stage.running(refloat.containers.version(Spec.deployment("canary").replicas(0), 1));
    assertThat(stage.kubectl("get", crd, "-o", "jsonpath={.spec.names.shortNames}").run().orThrow())
        .as("the CRD is upgraded")
        .contains("msts");
    refloat.uninstall();

    assertThat(stage.kubectl("get", crd, "-o", "jsonpath={.metadata}").run().orThrow())
        .doesNotContain("deletionTimestamp");
    List.of(db, web).forEach(App::awaitControllers);
    assertThat(List.of(db.child(), web.child())).isEqualTo(children);
    assertThat(List.of(db, web))
        .allMatch(app -> app.isReady() && app.replacedPods().isEmpty() && app.fewestReady() == 1);
  }

  @Test
  void theBuiltInRolesCoverOurKinds() {
    BiFunction<String, String, Boolean> may =
        (role, verb) ->
            stage
                .kubectl("auth", "can-i", verb, "managedstatefulsets", "--as", role)
                .run()
                .succeeded();
    for (String role : List.of("view", "edit", "admin")) {
      stage
          .kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
          .run()
          .orThrow();
      Await.until(role + " to read", () -> may.apply(role, "list"));
      assertThat(may.apply(role, "create")).as(role).isEqualTo(!role.equals("view"));
    }
  }

  private void admitOnly(String expression) {
    stage
        .cluster()
        .apply(
            POLICY
                + """
                kind: ValidatingAdmissionPolicy
                spec:
                  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [statefulsets]}]}
                  validations: [{expression: "%s"}]
                """
                    .formatted(expression));
  }

  /**
   * Starts a recreate and keeps it in its gap, where there is no set. The policy lets dry runs
   * pass, and refuses the old set as well as the new one. Returns its binding.
   */
  private JsonNode holdInTheGap(App db) {
    admitOnly("request.dryRun && object.metadata.name != 'probe'");
    JsonNode binding =
        stage
            .cluster()
            .apply(
                POLICY
                    + """
                    kind: ValidatingAdmissionPolicyBinding
                    spec:
                      policyName: hold-the-gap
                      validationActions: [Deny]
                      matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}}
                    """
                        .formatted(stage.namespace()));
    String probe = Json.write(Spec.statefulSet("probe").asNative().object());
    Await.until(
        "the policy",
        () ->
            !stage
                .kubectl("create", "--dry-run=server", "-f", "-")
                .reading(probe)
                .run()
                .succeeded());
    db.edit(spec -> spec.policy("Parallel")).awaitReason(Reason.ReplacementRefused);
    assertThat(db.findChild()).isEmpty();
    return binding;
  }

  private Command.Result upgradeWithConfig(Path chart, Spec workload, String value)
      throws IOException {
    Files.writeString(
        Files.createDirectories(chart.resolve("templates")).resolve("settings.yaml"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {CONFIG: %s}}"
            .formatted(value));
    // As the post-renderer does, so that an edit of the ConfigMap alone is a new generation.
    return upgrade(chart, workload.spec("releaseDigest: " + value), "5m");
  }

  private Command.Result upgrade(Path chart, Spec workload, String timeout) throws IOException {
    Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: db, version: 1.0.0}");
    Files.writeString(
        Files.createDirectories(chart.resolve("templates")).resolve("db.yaml"),
        workload.object().toPrettyString());
    return refloat
        .helm(
            "upgrade",
            "--install",
            "db",
            chart.toString(),
            "--namespace",
            stage.namespace(),
            "--wait",
            "--timeout",
            timeout)
        .run();
  }
}
