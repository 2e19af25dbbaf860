package dev.refloat.core.apply;

import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moving in, moving out, and coming back from a backup. */
class AdoptionIT extends ClusterTest {
  @TempDir Path chart;

  @ParameterizedTest
  @ValueSource(strings = {"--server-side=false", "--server-side=true", "V3", "V4"})
  void adoptionRemovesWhatTheResourceOmitsAndKeepsWhatOthersWrote(String applier)
      throws IOException {
    Spec plain =
        statefulSet("db")
            .replicas(1)
            .container("env: [{name: KEPT, value: a}]")
            .metadata("labels: {kept: a}");
    Spec earlier =
        plain
            .spec("minReadySeconds: 1")
            .pod("tolerations: [{operator: Exists}]")
            .container(
                "{env: [{name: KEPT, value: a}, {name: GONE, value: b}], readinessProbe:"
                    + " {tcpSocket: {port: 1}}}")
            .metadata("{labels: {gone: b}, annotations: {helm.sh/resource-policy: keep}}");
    install(applier, earlier.asNative());
    stage.kubectl("rollout", "restart", "statefulset/db").run().orThrow();
    stage.kubectl("set", "resources", "statefulset/db", "--requests=cpu=1").run().orThrow();

    App db = adopt(plain);

    String child =
        Json.write(Children.withoutAnnotation(Children.reborn(db.child()), Keys.APPLIED));
    assertThat(child)
        .contains("KEPT", "\"kept\"", "restartedAt", "\"cpu\"", "helm.sh/resource-policy")
        .doesNotContain(
            "GONE",
            "\"gone\"",
            "tolerations",
            "readinessProbe",
            "minReadySeconds",
            "last-applied",
            "meta.helm.sh",
            Keys.ADOPT + "\"");
    assertThat(Meta.of(db.child()).owners()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--server-side=false", "--server-side=true", "V3", "V4"})
  void adoptingAnEqualSpecRestartsNothingEvenWithADefaultFromAnEarlierImage(String applier)
      throws IOException {
    Spec spec =
        statefulSet("db")
            .replicas(2)
            .claim("metadata: {labels: {helm.sh/chart: db-1}}")
            .container("resources: {requests: {cpu: 0.5}}");
    install(applier, spec.image("app:latest").asNative());
    install(applier, spec.asNative());
    App before = stage.watching(spec.asNative()).awaitReady().startAfresh();
    String child = before.childUid();

    App db = adopt(spec);

    assertThat(db.replacedPods()).isEmpty();
    assertThat(db.childUid()).isEqualTo(child);
  }

  @Test
  void aRestartAnnotationThatAnUndoBroughtBackIsKeptByAdoptionAndByANewChild() throws IOException {
    Spec spec = statefulSet("db").replicas(1);
    install("--server-side=true", spec.asNative());
    App theirs = stage.watching(spec.asNative());
    for (String time : List.of("first", "second")) {
      theirs.patchChild(
          "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: %s}}}}"
              .formatted(time));
      theirs.awaitReady();
    }
    stage.kubectl("rollout", "undo", "statefulset/db").run().orThrow();
    theirs.awaitReady().startAfresh();

    App db = adopt(spec);
    String adopted = db.childUid();
    stage.cluster().delete(db.child(), "Orphan");

    db.await(
        "to be created again",
        () ->
            db.findChild()
                .filter(
                    child ->
                        !Meta.of(child).uid().equals(adopted)
                            && child.at("/status/readyReplicas").asInt() == 1)
                .isPresent());
    assertThat(db.awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void anImmutableChangeMayComeWithTheAdoption() {
    Spec spec = statefulSet("db").replicas(2);
    stage.running(spec.asNative());

    App db = adopt(spec.policy("Parallel").size("2Gi"));

    assertThat(db.child().at("/spec/podManagementPolicy").asText()).isEqualTo("Parallel");
    assertThat(db.replacedPods()).isEmpty();
    assertThat(Meta.of(db.child()).owners()).isEmpty();
    assertAtRest();
  }

  @Test
  void theWayBackToANativeObjectRestartsNothing() {
    Spec spec = statefulSet("db").replicas(2);
    App db = stage.running(spec);
    db.edit(last -> last.spec("deletionPolicy: Orphan")).awaitReady().delete("Foreground");
    operator.awaitLastPass(db.awaitResourceGone());
    stage.kubectl("label", "statefulset/db", Keys.MANAGED + "-").run().orThrow();
    stage
        .kubectl(
            "annotate",
            "statefulset/db",
            Keys.APPLIED + "-",
            Keys.RESOURCE_UID + "-",
            Keys.ADOPTED + "-")
        .run()
        .orThrow();

    stage.kubectl("apply", "-f", "-").reading(Json.write(spec.asNative().object())).run().orThrow();

    db.awaitControllers();
    assertThat(db.replacedPods()).isEmpty();
    assertThat(Json.write(Children.reborn(db.child()))).doesNotContain(Keys.PREFIX);
  }

  @ParameterizedTest
  @CsvSource({"STATEFUL_SET, true", "STATEFUL_SET, false", "DEPLOYMENT, true", "DEPLOYMENT, false"})
  void aRestoreInEitherOrderKeepsEveryPodAndClaim(Kind kind, boolean resourceFirst) {
    Spec spec =
        (kind == Kind.STATEFUL_SET ? statefulSet("app").deletingClaims() : deployment("app"))
            .spec("replicas: null");
    App original = stage.running(spec);
    original.patchChild(
        "spec: {replicas: 2, template: {metadata: {annotations: {restartedAt: once}}}}");
    original.await(
        "to restart",
        () ->
            Child.of(kind, original.child()).countsAllAvailable()
                && original.all(ApiType.POD).stream()
                    .map(pod -> pod.toString().contains("restartedAt"))
                    .toList()
                    .equals(List.of(true, true)));
    Stage restored = closing(new Stage(stage.cluster(), stage.namespace() + "-restored"));
    closing(new Operator(restored)).start();
    Stream.of(ApiType.CLAIM, ApiType.POD, ApiType.history(kind))
        .forEach(type -> original.all(type).forEach(object -> restore(restored, type, object)));
    App app = restored.watching(spec).startAfresh();
    List<String> before = app.identities(ApiType.POD, ApiType.CLAIM);

    if (!resourceFirst) {
      restore(restored, ApiType.child(kind), original.child());
    }
    restore(restored, ApiType.resource(kind), original.resource());

    assertThat(app.awaitReady().identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
    assertThat(app.replacedPods()).isEmpty();
    assertThat(restored.witness().lostClaims()).isEmpty();
  }

  /** As a backup tool does it: with no owners, no status and a new identity. */
  private static void restore(Stage into, ApiType type, JsonNode object) {
    ObjectNode copy = Json.copy(object).without("status");
    copy.withObjectProperty("metadata").retain("name", "labels", "annotations");
    into.cluster()
        .api()
        .send(Request.create(type.in(into.namespace()), copy).with("fieldManager", "backup"));
  }

  /** By the annotation alone, which the command in the status writes too. */
  private App adopt(Spec spec) {
    App app = stage.apply(spec);
    String target = spec.kind().nativeKind().toLowerCase(Locale.ROOT) + "/" + spec.name();
    assertThat(app.awaitReason(Reason.NameTaken))
        .endsWith("kubectl refloat adopt -n " + stage.namespace() + " " + target);
    stage.kubectl("annotate", target, Keys.ADOPT + "=true").run().orThrow();
    return app.awaitReady();
  }

  private void install(String applier, Spec spec) throws IOException {
    String manifest = spec.object().toPrettyString();
    if (applier.startsWith("--")) {
      stage.kubectl("apply", applier, "-f", "-").reading(manifest).run().orThrow();
    } else {
      Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: db, version: 1.0.0}");
      Files.writeString(
          Files.createDirectories(chart.resolve("templates")).resolve("db.yaml"), manifest);
      Helm.valueOf(applier)
          .command("upgrade", "--install", "db", chart.toString(), "--namespace", stage.namespace())
          .with("KUBECONFIG", stage.cluster().kubeconfig())
          .run()
          .orThrow();
    }
    stage.watching(spec).awaitReady();
  }
}
