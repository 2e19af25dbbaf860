package dev.refloat.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The patches for Flux and Argo CD make of a chart what convert makes of it. */
class ConvertingPatchIT {
  private static final String AUTOSCALER =
      """
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
      """;

  private static final String FIELDS =
      "{db: {deletionPolicy: Orphan, rollout: {}, recovery: {autoRollback: true}}, web:"
          + " {deletionPolicy: Orphan}}";
  private static final String ORPHAN =
      "{db: {deletionPolicy: Orphan}, web: {deletionPolicy: Orphan}}";

  @TempDir Path folder;

  private static String chart() {
    return Helm.V4.command("template", "db", "src/test/resources/charts/store").run().orThrow()
        + "---\n"
        + Spec.deployment("web").asNative().object()
        + "\n";
  }

  private void assertBuildsAsConvertDoes(
      Kustomize program, String manifests, String settings, String fields) throws IOException {
    Path file = Files.writeString(folder.resolve("fields"), fields);
    Files.writeString(folder.resolve("all.yaml"), manifests);
    Files.writeString(folder.resolve("kustomization.yaml"), "resources: [all.yaml]\n" + settings);

    List<JsonNode> built = program.build(folder);

    assertThat(built)
        .containsExactlyInAnyOrderElementsOf(
            Yaml.parseAll(Cli.offline(manifests, "convert", "--fields", file.toString()).orThrow()))
        .map(object -> object.path("kind").asText())
        .contains("ManagedStatefulSet", "ManagedDeployment", "Deployment");
  }

  @ParameterizedTest
  @EnumSource
  void theKustomizeComponentBuildsWhatConvertPrints(Kustomize program) throws IOException {
    assertBuildsAsConvertDoes(
        program, chart(), Kustomize.using("deploy/kustomize/convert", folder), ORPHAN);
  }

  @ParameterizedTest
  @EnumSource
  void theHelmReleasesPatchesBuildWhatConvertPrints(Kustomize program) throws IOException {
    JsonNode patches =
        Yaml.read(Path.of("deploy/flux/converted-release.yaml"))
            .at("/spec/postRenderers/0/kustomize/patches");

    assertBuildsAsConvertDoes(program, chart() + AUTOSCALER, "patches: " + patches + "\n", FIELDS);
  }

  @ParameterizedTest
  @EnumSource
  void aPatchBesideTheComponentSetsRefloatsFields(Kustomize program) throws IOException {
    String patches =
        """
        patches:
          - target: {kind: ManagedStatefulSet, name: db}
            patch: |
              - {op: add, path: /spec/rollout, value: {}}
              - {op: add, path: /spec/recovery, value: {autoRollback: true}}
        """;

    assertBuildsAsConvertDoes(
        program,
        chart(),
        Kustomize.using("deploy/kustomize/convert", folder) + "\n" + patches,
        FIELDS);
  }

  @ParameterizedTest
  @CsvSource({"STANDALONE, false", "STANDALONE, true", "KUBECTL, false", "KUBECTL, true"})
  void anOverlayComesOutAsItDoesNatively(Kustomize program, boolean last) throws IOException {
    Files.writeString(
        folder.resolve("all.yaml"),
        Spec.statefulSet("db")
            .asNative()
            .container("envFrom: [{configMapRef: {name: settings}}]")
            .object()
            .toString());
    String overlay =
        """
        resources: [all.yaml]
        replicas: [{name: db, count: 5}]
        labels: [{pairs: {team: shop}, includeSelectors: true}]
        configMapGenerator: [{name: settings, literals: [A=b]}]
        """
            + (last
                ? "patches: [{patch: '{apiVersion: apps/v1, kind: StatefulSet, metadata: {name:"
                    + " db}, spec: {minReadySeconds: 7}}'}]\n"
                : "");
    Files.writeString(folder.resolve("kustomization.yaml"), overlay);
    ObjectNode natively = Json.copy(program.build(folder).get(1).path("spec"));
    String converting =
        last
            ? Kustomize.using("deploy/kustomize", folder)
                + Kustomize.using("deploy/kustomize/convert-last", folder)
                    .replaceFirst("components", "transformers")
            : Kustomize.using("deploy/kustomize/convert", folder);
    Files.writeString(folder.resolve("kustomization.yaml"), overlay + converting);

    JsonNode converted = program.build(folder).get(1);

    assertThat(converted.path("kind").asText()).isEqualTo("ManagedStatefulSet");
    assertThat(converted.path("spec")).isEqualTo(natively.put("deletionPolicy", "Orphan"));
  }
}
