package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.e2e.Installation;
import dev.refloat.e2e.Keeper;
import dev.refloat.e2e.Mortal;
import dev.refloat.e2e.SchedulerNudge;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.fixture.Tools;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real files on real volumes under a writer, with the operator killed after each of its writes. */
class MigrationE2E {
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  /** Each by the write that begins it. */
  enum Phase {
    FIRST_COPY("POST .*/pods .*\"FINAL\",\"value\":\"false\".*"),
    FINAL_COPY("POST .*/pods .*\"FINAL\",\"value\":\"true\".*"),
    VERIFIED("PATCH .*/persistentvolumes/.*\"name\":\"data-db-0\".*"),
    CLAIM_DELETED("DELETE .*/data-db-0 .*"),
    RETIRING("PATCH .*/persistentvolumes/.*retired.*");

    final String write;

    Phase(String write) {
      this.write = write;
    }
  }

  private final Cluster cluster =
      new Cluster(Path.of(Installation.property("kubeconfig")), Tools.cluster().program("kubectl"));
  private final Stage stage = new Stage(cluster, "moving-" + NAMESPACES.incrementAndGet());
  private final Mortal operator = new Mortal(stage, "db", Installation.property("copyImage"));
  private final SchedulerNudge nudge = new SchedulerNudge(cluster.api());
  private Keeper keeper = new Keeper(stage, Installation.property("keeper"), true);
  private App db;

  /** The chart brings the CRDs. From then on the operator is {@link Mortal}. */
  @BeforeAll
  static void theChartsOperatorMovesDataOnlyOnceThatIsTurnedOn(@TempDir Path folder) {
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage stage = refloat.stage("moving")) {
      // No provisioner serves this class, so a move to it begins and never gets a volume.
      stage
          .cluster()
          .api()
          .send(
              Request.apply(
                  ApiType.STORAGE_CLASS.at("", "unserved"),
                  Yaml.parse(
                      """
                      apiVersion: storage.k8s.io/v1
                      kind: StorageClass
                      metadata: {name: unserved}
                      provisioner: example.com/nobody
                      """),
                  "e2e"));
      refloat.installOrUpgrade("replicaCount=1");
      Keeper keeper = new Keeper(stage, Installation.property("keeper"), true);
      App db = stage.running(keeper.spec("db"));

      db.edit(MigrationE2E::smallerAndLate).awaitReason(Reason.MigrationHeld);
      assertThat(db.ready().orElseThrow().message()).contains("migration.enabled");
      String turnedOn =
          "replicaCount=1,migration.enabled=true,migration.image="
              + Installation.property("copyImage");
      refloat.installOrUpgrade(turnedOn);

      db.awaitReady();
      assertThat(keeper.starts("db-0")).containsExactly("new", "equal");

      refloat.installOrUpgrade(turnedOn + ",watchNamespaces={moving}");
      aNamespaceThatTakesTheOperatorsRoleWithItGoesMidMove(stage, db);
    }
  }

  private static void aNamespaceThatTakesTheOperatorsRoleWithItGoesMidMove(Stage stage, App db) {
    Api api = stage.cluster().api();
    String volume = Claim.of(stage.find(ApiType.CLAIM, "data-db-0").orElseThrow()).volumeName();
    db.edit(spec -> spec.claim("spec: {storageClassName: unserved}"))
        .await(
            "to begin its move",
            () -> !stage.list(ApiType.CLAIM, "refloat.dev/copy-for").isEmpty());

    stage
        .cluster()
        .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
        .run()
        .orThrow();

    Await.until(
        "the namespace to go", () -> api.find(ApiType.NAMESPACE, "", stage.namespace()).isEmpty());
    assertThat(api.find(ApiType.VOLUME, "", volume).map(Volume::of).map(Volume::policy))
        .contains("Retain");
  }

  @AfterEach
  void tearDown() {
    nudge.close();
    stage.close();
    cluster
        .kubectl("delete", "namespace", stage.namespace(), "--wait=false", "--ignore-not-found")
        .run()
        .orThrow();
    cluster.close();
  }

  private void start(Spec spec) {
    nudge.cover(stage.namespace());
    db = stage.apply(spec);
    settle();
  }

  private static Spec smallerAndLate(Spec spec) {
    return spec.size("1Gi").claim("spec: {storageClassName: late}");
  }

  private static Spec renamed(Spec spec) {
    return spec.minusClaim("data")
        .plusClaim("store")
        .container("env: [{name: DIR, value: store}]")
        .spec("storage: {copyFrom: {store: data-db}}");
  }

  private String state() {
    return stage.kubectl("get", "msts,pods,pvc", "-o", "wide").run().output();
  }

  private void settle() {
    operator.runUntil(this::state, write -> write.isEmpty() && db.isReady() && record().isEmpty());
  }

  private Optional<JsonNode> record() {
    return stage.find(ApiType.REVISION, MigrationRecord.name("db"));
  }

  private Claim claim(String name) {
    return Claim.of(stage.find(ApiType.CLAIM, name).orElseThrow());
  }

  private void assertEqualAfter(int restarts) {
    assertThat(keeper.starts("db-0"))
        .hasSize(1 + restarts)
        .startsWith("new")
        .filteredOn("equal"::equals)
        .hasSize(restarts);
    assertThat(stage.list(ApiType.POD, "")).hasSize(1);
  }

  private void assertEveryVolumeHasAClaimAndItsPolicy() {
    assertThat(cluster.api().list(ApiType.VOLUME, "", ""))
        .filteredOn(
            volume -> volume.at("/spec/claimRef/namespace").asText().equals(stage.namespace()))
        .filteredOn(volume -> !volume.at("/spec/claimRef/name").asText().contains("-next-"))
        .isNotEmpty()
        .allMatch(volume -> volume.at("/status/phase").asText().equals("Bound"))
        .allMatch(volume -> Volume.of(volume).policy().equals("Delete"));
  }

  @Test
  void aClaimMovesTwiceAndCanGoBackToItsRetiredVolume() {
    start(keeper.spec("db").deletingClaims());
    Spec first = db.spec();

    db.edit(MigrationE2E::smallerAndLate);
    settle();
    assertThat(claim("data-db-0").storageClass() + " " + claim("data-db-0").capacity())
        .isEqualTo("late 1Gi");
    String retired = db.status().storage().retired().get(0);
    db.edit(spec -> first);
    settle();

    assertEqualAfter(2);
    assertEveryVolumeHasAClaimAndItsPolicy();
    assertThat(Cli.run(stage, "doctor").out()).contains("delete pvc " + retired);

    // As docs/storage.md has it.
    db.edit(spec -> spec.replicas(0).spec("persistentVolumeClaimRetentionPolicy: null"));
    settle();
    String volume = claim(retired).volumeName();
    stage
        .kubectl(
            "patch",
            "pv",
            volume,
            "-p",
            "{\"spec\":{\"persistentVolumeReclaimPolicy\":\"Retain\"}}")
        .run()
        .orThrow();
    stage.kubectl("delete", "pvc", retired, "data-db-0").run().orThrow();
    stage
        .kubectl(
            "patch",
            "pv",
            volume,
            "-p",
            "{\"spec\":{\"claimRef\":{\"name\":\"data-db-0\",\"uid\":null}}}")
        .run()
        .orThrow();
    db.edit(spec -> spec.replicas(1));
    settle();
    assertEqualAfter(1);
  }

  @Test
  void aUserWhoIsNotRootKeepsAllThatIsTheirsAndIsToldOfTheRest() {
    String folder = "/tmp/hostpath_pv/" + UUID.randomUUID();
    asRoot(
        folder,
        "for v in old new; do mkdir -m 777 $v; mkdir -m 700 $v/lost+found; done; touch"
            + " old/foreign");
    for (String name : List.of("old", "new")) {
      cluster.apply(
          """
          {apiVersion: v1, kind: PersistentVolume, metadata: {name: %1$s-%2$s}, spec: {storageClassName: %1$s-%2$s,
            capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], hostPath: {path: %3$s/%2$s}}}
          """
              .formatted(stage.namespace(), name, folder));
    }
    cluster
        .kubectl(
            "label",
            "namespace",
            stage.namespace(),
            "pod-security.kubernetes.io/enforce=restricted")
        .run()
        .orThrow();
    keeper = new Keeper(stage, keeper.image(), false);
    start(keeper.spec("db").claim("spec: {storageClassName: %s-old}".formatted(stage.namespace())));

    db.edit(spec -> spec.claim("spec: {storageClassName: %s-new}".formatted(stage.namespace())));
    operator.runUntil(this::state, write -> db.reason().equals("MigrationHeld"));
    assertThat(db.ready().orElseThrow().message())
        .contains("the workload's user cannot keep the owners");
    stage.kubectl("exec", "db-0", "--", "rm", "-f", "/data/foreign").run().orThrow();
    Cli.run(stage, "retry", "msts/db").orThrow();
    settle();

    assertEqualAfter(1);
    assertThat(claim("data-db-0").volumeName()).endsWith("-new");
  }

  private void asRoot(String folder, String command) {
    runOnce(
        Yaml.parse(
            "{containers: [{name: app, image: '%s', command: [sh, -ec, 'cd /data; %s'], volumeMounts: [{name: data, mountPath: /data}]}]}"
                .formatted(keeper.image(), command)),
        "hostPath: {path: %s, type: DirectoryOrCreate}".formatted(folder));
  }

  /** Returns its log. */
  private String runOnce(ObjectNode spec, String volume) {
    ObjectNode pod = Yaml.parse("{apiVersion: v1, kind: Pod, metadata: {name: once}}");
    stage.apply(
        pod.<ObjectNode>set(
                "spec",
                Yaml.merge(
                    spec,
                    Yaml.parse(
                        "{restartPolicy: Never, volumes: [{name: data, %s}]}".formatted(volume))))
            .toString());
    Await.until(this::state, () -> Pod.finished(stage.find(ApiType.POD, "once").orElseThrow()));
    String log = stage.kubectl("logs", "once").run().orThrow();
    stage.kubectl("delete", "pod", "once").run().orThrow();
    return log;
  }

  @Test
  void dataThatDoesNotFitAndAVolumeThatNeverComesCostNoPodAndARenameKeepsAll() {
    start(keeper.spec("db"));

    for (Map.Entry<String, UnaryOperator<Spec>> mistake :
        List.<Map.Entry<String, UnaryOperator<Spec>>>of(
            Map.entry(
                "does not fit into PVC data-db-0-next-",
                spec -> spec.size("1Mi").claim("spec: {storageClassName: standard}")),
            Map.entry(
                "x to be bound",
                spec -> spec.size("2Gi").claim("spec: {storageClassName: unserved}")))) {
      db.edit(mistake.getValue());
      operator.runUntil(this::state, write -> db.reason().equals("MigrationHeld"));
      assertThat(db.ready().orElseThrow().message()).contains(mistake.getKey());
    }
    Spec renamed = renamed(db.spec());
    assertThat(Cli.reading(renamed.object().toString(), stage, "plan", "-f", "-").orThrow())
        .contains("claim store-db-0: filled from data-db-0, up to 2Gi", "pods restarted: db-0");
    db.edit(spec -> renamed);
    settle();

    assertEqualAfter(1);
    assertThat(stage.list(ApiType.CLAIM, ""))
        .map(claim -> Meta.of(claim).name())
        .containsExactly("data-db-0", "store-db-0");
  }

  @Test
  void aRenamedWorkloadWaitsUntilTheOldOneIsScaledDown() {
    Mortal old = new Mortal(stage, "old", "");
    nudge.cover(stage.namespace());
    App before = stage.apply(keeper.spec("old"));
    old.runUntil(this::state, write -> before.isReady());

    db = stage.apply(keeper.spec("db").spec("storage: {copyFrom: {data: data-old}}"));
    operator.runUntil(
        this::state,
        write ->
            write.isEmpty()
                && db.ready()
                    .filter(ready -> ready.message().contains("to let go of PVC data-old-0"))
                    .isPresent());
    before.edit(spec -> spec.replicas(0));
    old.runUntil(this::state, write -> before.isReady());
    settle();

    assertEqualAfter(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNamespaceThatIsDeletedWhileAPodIsHeldGoes(boolean forRename) {
    start(keeper.spec("db"));
    db.edit(forRename ? MigrationE2E::renamed : MigrationE2E::smallerAndLate);
    operator.runUntil(
        this::state,
        write -> db.pod("db-0").filter(pod -> isHeld(pod) && pod.meta().deleting()).isPresent());
    String volume = claim("data-db-0").volumeName();

    cluster.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
    operator.runUntil(this::state, write -> db.pod("db-0").filter(MigrationE2E::isHeld).isEmpty());
    // Kubernetes takes the kinds in any order. In this one, the move seems to be called off.
    stage.kubectl("delete", "msts", "db", "--ignore-not-found").run().orThrow();
    operator.runUntil(
        this::state, write -> record().isEmpty() && stage.list(ApiType.POD, "").isEmpty());
    if (forRename) {
      // Its claims were never touched, and go with the namespace as any would.
      return;
    }

    assertThat(cluster.api().find(ApiType.VOLUME, "", volume).map(Volume::of).map(Volume::policy))
        .contains("Retain");
  }

  @ParameterizedTest
  @EnumSource(Phase.class)
  void aRevertInAnyPhaseEndsOnTheOldClassWithEqualData(Phase phase) {
    start(keeper.spec("db").deletingClaims());
    Spec first = db.spec();
    db.edit(MigrationE2E::smallerAndLate);
    operator.runUntil(this::state, write -> write.matches(phase.write));

    db.edit(spec -> first);
    settle();

    assertEqualAfter(
        phase == Phase.FIRST_COPY
            ? 0
            : phase == Phase.FINAL_COPY || phase == Phase.VERIFIED ? 1 : 2);
    assertThat(claim("data-db-0").storageClass() + " " + claim("data-db-0").capacity())
        .isEqualTo("standard 2Gi");
    assertEveryVolumeHasAClaimAndItsPolicy();
  }

  @ParameterizedTest
  @EnumSource(Phase.class)
  void aResourceThatIsDeletedInAnyPhaseLeavesEqualDataUnderAClaim(Phase phase) {
    start(keeper.spec("db").deletingClaims());
    db.edit(MigrationE2E::smallerAndLate);
    operator.runUntil(this::state, write -> write.matches(phase.write));

    db.delete("Background");
    operator.runUntil(
        this::state, write -> record().isEmpty() && stage.list(ApiType.POD, "").isEmpty());

    assertEveryVolumeHasAClaimAndItsPolicy();
    assertThat(stage.list(ApiType.CLAIM, ""))
        .isNotEmpty()
        .allSatisfy(
            claim -> {
              ObjectNode once =
                  Json.copy(
                      db.spec()
                          .container("{readinessProbe: null, args: [once]}")
                          .object()
                          .at("/spec/template/spec"));
              assertThat(
                      runOnce(
                          once,
                          "persistentVolumeClaim: {claimName: %s}"
                              .formatted(Meta.of(claim).name())))
                  .endsWith("equal\n");
            });
  }

  private static boolean isHeld(Pod pod) {
    return pod.meta().finalizers().contains("refloat.dev/migration");
  }
}
