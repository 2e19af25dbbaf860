package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptIT extends ClusterTest {
  private static final Spec DB = Spec.statefulSet("db").replicas(2).deletingClaims();

  private List<JsonNode> resources() {
    return stage.list(ApiType.resource(Kind.STATEFUL_SET), "");
  }

  private void apply(String manifest, String mode) {
    stage.kubectl("apply", mode, "-f", "-").reading(manifest).run().orThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--server-side=false", "--server-side=true"})
  void withNoToolAdoptMakesTheResourceAndTheConvertedManifestCanFollow(String mode) {
    String manifest = DB.asNative().object().toString();
    apply(manifest, mode);
    App set = stage.watching(DB.asNative());
    stage.kubectl("rollout", "restart", "sts/db").run().orThrow();
    set.awaitReady().startAfresh();
    JsonNode before = set.child();

    assertThat(Cli.run(stage, "adopt", "sts/db").orThrow()).contains("create ManagedStatefulSet");
    App db = stage.watching(DB).awaitReady();
    assertThat(Cli.run(stage, "adopt", "sts/db").orThrow()).contains("nothing to do");
    apply(Cli.offline(manifest, "convert").orThrow(), mode);

    assertThat(db.awaitReady().child().at("/spec/template")).isEqualTo(before.at("/spec/template"));
    assertThat(db.childUid()).isEqualTo(Meta.of(before).uid());
    assertThat(Meta.of(db.child()).owners()).isEmpty();
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void anExportCanBeConvertedAndApplied() {
    App set = stage.running(DB.asNative().metadata("labels: {refloat.dev/adopt: 'true'}"));
    String export = stage.kubectl("get", "sts", "-o", "yaml").run().orThrow();
    String renamedOnly =
        export.replace("apps/v1", Kind.API_VERSION).replace("StatefulSet", "ManagedStatefulSet");
    assertThatThrownBy(() -> apply(renamedOnly, "--server-side=true"))
        .hasMessageContaining("uid mismatch");

    apply(Cli.offline(export, "convert").orThrow(), "--server-side=true");

    assertThat(Meta.of(stage.watching(DB).awaitReady().child()).flagged(Keys.ADOPTED)).isTrue();
    assertThat(set.replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "annotations: {meta.helm.sh/release-name: db}",
        "annotations: {argocd.argoproj.io/tracking-id: 'shop:apps/StatefulSet:shop/db'}",
        "labels: {kustomize.toolkit.fluxcd.io/name: shop}"
      })
  void theResourceIsLeftToAToolAndTheGuardsOutlastAdoption(String tracking) {
    App set =
        stage.running(
            DB.replicas(1)
                .asNative()
                .metadata(tracking)
                .metadata("annotations: {argocd.argoproj.io/sync-options: 'Prune=confirm,A=b'}"));

    Cli.run(stage, "adopt", "sts/db").orThrow();
    String version = Meta.of(set.child()).resourceVersion();
    Cli.run(stage, "adopt", "sts/db").orThrow();

    assertThat(Meta.of(set.child()).resourceVersion()).isEqualTo(version);
    assertThat(resources()).isEmpty();
    assertThat(
            Meta.of(stage.apply(DB.replicas(1).policy("Parallel")).awaitReady().child())
                .annotations())
        .containsEntry("helm.sh/resource-policy", "keep")
        .containsEntry("kustomize.toolkit.fluxcd.io/prune", "disabled")
        .containsEntry(Keys.ARGO_SYNC_OPTIONS, "Prune=false,Delete=false,A=b");
    assertThat(set.replacedPods()).isEmpty();
  }

  @Test
  void anAutoscalerKeepsControlOfReplicasAfterAdoption() {
    stage.running(Spec.deployment("web").asNative());
    stage.kubectl("autoscale", "deploy/web", "--min=3", "--max=5").run().orThrow();

    Cli.run(stage, "adopt", "deploy/web").orThrow();

    App web = stage.watching(Spec.deployment("web")).awaitReady();
    assertThat(web.resource().path("spec").has("replicas")).isFalse();
    assertThat(web.replacedPods()).isEmpty();
  }

  @Test
  void aResourceThatFoundItsNameTakenGoesAhead() {
    stage.running(DB.asNative());
    App db = stage.apply(DB);
    db.awaitReason(Reason.NameTaken);

    Cli.run(stage, "adopt", "msts/db").orThrow();

    assertThat(db.awaitReady().replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anAdoptThatIsKilledAfterAnyWriteEndsTheSameWhenRunAgain(int writes) {
    App set = stage.running(DB.asNative());

    Killed.after(writes, stage, new Adopting());
    Cli.run(stage, "adopt", "sts/db").orThrow();

    assertThat(stage.watching(DB).awaitReady().childUid()).isEqualTo(set.childUid());
    assertThat(set.replacedPods()).isEmpty();
  }

  @Test
  void aDryRunListsTheStepsAndWritesNothing() {
    App set = stage.running(DB.asNative());

    JsonNode report = Cli.run(stage, "adopt", "sts/db", "--dry-run", "-o", "json").json();

    assertThat(report.at("/items/0/result").asText()).isEqualTo("Done");
    assertThat(report.at("/items/0/steps")).hasSize(3);
    assertThat(Meta.of(set.child()).annotations()).isEmpty();
    assertThat(resources()).isEmpty();
  }

  @Test
  void whatCannotBeAdoptedIsNamedAndLeftAlone() {
    String owner =
        Meta.of(stage.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: boss}}")).uid();
    App owned =
        stage.apply(
            DB.asNative()
                .metadata(
                    "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: boss, uid: %s, controller: true}]"
                        .formatted(owner)));
    App longName = stage.apply(Spec.statefulSet("x".repeat(53)).replicas(0).asNative());

    Cli failed = Cli.run(stage, "adopt", "sts/db", "sts/absent", "sts/" + longName.name());

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err())
        .hasLineCount(3)
        .contains("belongs to ConfigMap boss", "there is no StatefulSet absent", "52");
    assertThat(List.of(owned, longName))
        .allMatch(app -> Meta.of(app.child()).annotations().isEmpty());
    assertThat(Cli.run(stage, "adopt").exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--server-side", "--server-side=false"})
  void theNextApplyMayChangeTheStrategy(String way) {
    Spec web = Spec.deployment("web").replicas(1);
    stage.running(web.spec("strategy: {rollingUpdate: {maxSurge: 2}}").asNative());
    Cli.run(stage, "adopt", "deploy/web").orThrow();

    stage
        .kubectl("apply", way, "-f", "-")
        .reading(web.spec("strategy: {type: Recreate}").object().toString())
        .run()
        .orThrow();

    assertThat(stage.watching(web).awaitReady().child().at("/spec/strategy").toString())
        .isEqualTo("{\"type\":\"Recreate\"}");
  }

  @ParameterizedTest
  @CsvSource({"DEPLOYMENT, strategy, Recreate", "STATEFUL_SET, updateStrategy, OnDelete"})
  void anotherApplierMayChangeTheStrategyDespiteTheDefaultsThatAdoptCopied(
      Kind kind, String field, String type) {
    Spec spec =
        (kind == Kind.DEPLOYMENT ? Spec.deployment("app") : Spec.statefulSet("app")).replicas(1);
    stage.running(spec.asNative());
    Cli.run(stage, "adopt", kind.shortName() + "/app").orThrow();

    App app = stage.apply(spec.spec("%s: {type: %s}".formatted(field, type))).awaitReady();

    assertThat(app.child().at("/spec/" + field)).isEqualTo(Yaml.parse("type: " + type));
    assertThat(app.replacedPods()).isEmpty();
  }
}
