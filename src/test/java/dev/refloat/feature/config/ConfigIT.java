package dev.refloat.feature.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.ConfigMaps;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Copies of ConfigMaps on a real API server, under the chart's role with {@code config.enabled}.
 */
class ConfigIT extends ClusterTest {
  private static final String OF_REFLOAT = "refloat.dev/config-of";

  private static Spec reading(Spec spec) {
    return ConfigMaps.reading(spec.replicas(1));
  }

  private void enable() {
    ChartRole.grantConfig(stage);
    operator.restart();
  }

  private JsonNode settings(String mode) {
    return stage.apply(manifest(mode));
  }

  private static String manifest(String mode) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {MODE: %s}}"
        .formatted(mode);
  }

  private List<String> copies() {
    return stage.list(ApiType.CONFIG_MAP, OF_REFLOAT).stream()
        .map(copy -> Meta.of(copy).name())
        .toList();
  }

  private static String copyOf(App app) {
    return ConfigMaps.namedBy(app.child()).get(0);
  }

  @Test
  void withoutTheChartsValueTheResourceIsHeldAndTheValueIsNamed() {
    operator.close();
    settings("good");
    try (Operator refused = new Operator(stage)) {
      refused.start();
      App db = stage.running(reading(Spec.statefulSet("db")).rollout("configMaps: null"));

      db.edit(spec -> reading(spec).image(Spec.NEXT));

      assertThat(db.awaitReason(Reason.Forbidden))
          .contains("spec.rollout.configMaps", "config.enabled");
      assertThat(db.replacedPods()).isEmpty();
      ChartRole.grantConfig(stage);
      assertThat(db.awaitReady().replacedPods()).containsExactly("db-0");
    }
  }

  @Test
  void aConfigMapAtTheSizeLimitIsCopiedWholeAndWithoutTheMarksOfItsTool() {
    enable();
    byte[] bytes = new byte[512 * 1024];
    new Random(1).nextBytes(bytes);
    ObjectNode source =
        Yaml.parse(
            """
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: settings
              labels: {app.kubernetes.io/instance: db, app.kubernetes.io/managed-by: Helm}
              annotations: {argocd.argoproj.io/tracking-id: db, meta.helm.sh/release-name: db}
            """);
    source.withObjectProperty("metadata").put("namespace", stage.namespace());
    source.putObject("data").put("text", "é\r\n".repeat(128 * 1024)).put("empty", "");
    source.putObject("binaryData").put("bytes", Base64.getEncoder().encodeToString(bytes));
    stage.cluster().apply(source);

    App db = stage.running(reading(Spec.statefulSet("db")));

    JsonNode copy = stage.find(ApiType.CONFIG_MAP, copyOf(db)).orElseThrow();
    assertThat(Stream.of("data", "binaryData"))
        .allMatch(field -> copy.path(field).equals(source.path(field)));
    assertThat(copy.path("immutable").asBoolean()).isTrue();
    assertThat(Meta.of(copy).labels()).containsOnlyKeys(OF_REFLOAT);
    assertThat(Meta.of(copy).annotations()).containsOnlyKeys(OF_REFLOAT);
    assertThat(Meta.of(copy).owners()).isEmpty();
    assertAtRest();
  }

  @Test
  void twoWorkloadsHaveCopiesOfTheirOwnWhichGoWithThemEvenWhileTheOperatorIsDown() {
    enable();
    settings("good");
    App set = stage.running(reading(Spec.statefulSet("db")));
    App deployment = stage.running(reading(Spec.deployment("web")));
    String ofSet = copyOf(set);
    assertThat(copies()).containsExactlyInAnyOrder(ofSet, copyOf(deployment));

    deployment.delete("Background");
    Await.until("one copy to go", () -> copies().equals(List.of(ofSet)));
    operator.close();
    set.delete("Background");
    operator.start();

    Await.until("the other to go", () -> copies().isEmpty());
    assertThat(stage.find(ApiType.CONFIG_MAP, "settings")).isPresent();
  }

  @Test
  void aCopyOutlivesARecreateAndReleaseAndAnAdoptionRestartsNoPod() {
    enable();
    settings("good");
    App db = stage.running(reading(Spec.statefulSet("db")));
    String copy = copyOf(db);
    db.edit(spec -> spec.policy("Parallel")).awaitReady();

    assertThat(Cli.run(stage, "release", "msts/db").orThrow())
        .contains("they read the immutable ConfigMap " + copy);
    operator.awaitLastPass(db);
    assertThat(copies()).containsExactly(copy);

    Cli.run(stage, "adopt", "sts/db").orThrow();
    assertThat(db.awaitWarning(Warning.Cause.ConfigNotCopied))
        .contains("Add settings to spec.rollout.configMaps");
    db.edit(spec -> spec)
        .awaitReady()
        .await("to lose its warning", () -> db.status().warnings().isEmpty());
    assertThat(db.replacedPods()).isEmpty();
    assertThat(copies()).containsExactly(copy);
  }

  @Test
  void theCommandsAgreeOnAReleaseOfConfig() {
    enable();
    settings("good");
    App db =
        stage.running(
            reading(Spec.statefulSet("db"))
                .replicas(2)
                .rollout("steps: [{replicas: 1, approval: true}]"));
    String good = copyOf(db);
    String resource = db.spec().object().toString();
    assertThat(Cli.reading(resource, stage, "plan", "-f", "-").orThrow())
        .contains(": unchanged")
        .doesNotContain("copied");
    assertThat(Cli.reading(resource.replace("settings", "absent"), stage, "plan", "-f", "-").out())
        .contains("held", "needs ConfigMap absent");
    String plan = Cli.reading(manifest("new"), stage, "plan", "-f", "-").orThrow();

    settings("new");

    db.awaitReason(Reason.ConfigChanged);
    assertThat(Cli.run(stage, "abort", "msts/db").err()).contains("has not begun yet");
    db.awaitReason(Reason.AwaitingApproval);
    assertThat(plan)
        .contains(
            "db: updated",
            "pods restarted: db-0, db-1",
            "ConfigMap settings: copied to " + copyOf(db));
    assertThat(Cli.run(stage, "status", "msts/db").orThrow())
        .containsOnlyOnce("a release of ConfigMap settings");
    assertThat(Cli.run(stage, "history", "msts/db").orThrow())
        .containsPattern("2 \\*.*app:1 +ConfigMap settings\n");
    assertThat(Cli.run(stage, "undo", "msts/db").err())
        .contains("differs only in ConfigMap settings", "kubectl refloat abort");

    Cli.run(stage, "abort", "msts/db").orThrow();
    db.await("to go back", () -> copyOf(db).equals(good)).awaitReason(Reason.RolledBack);
    Cli.run(stage, "retry", "msts/db").orThrow();
    db.awaitReason(Reason.AwaitingApproval);
    Cli.run(stage, "promote", "msts/db").orThrow();
    String promoted = copyOf(db.awaitReady());
    assertThat(promoted).isNotEqualTo(good);

    db.setImage(Spec.NEXT).awaitReason(Reason.AwaitingApproval);
    assertThat(
            Cli.run(
                    stage,
                    "undo",
                    "msts/db",
                    "--restore",
                    "--to-revision="
                        + Cli.run(stage, "history", "msts/db", "-o", "json")
                            .json()
                            .at("/items/0/revisions/0/revision"))
                .err())
        .contains("ran with other content in ConfigMap settings", "Nothing was changed");
    assertThat(Cli.run(stage, "undo", "msts/db").orThrow()).contains("returned to revision");
    assertThat(ConfigMaps.namedBy(db.awaitReady().resource().path("spec")))
        .containsExactly("settings");
    assertThat(copyOf(db)).isEqualTo(promoted);
  }
}
