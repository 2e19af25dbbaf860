package dev.refloat.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Tools;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both ways to put the health script in argocd-cm must add it for each kind and keep the rest. */
class ArgoConfigIT {
  private static final String CONFIG_MAP =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, %s labels:"
          + " {app.kubernetes.io/part-of: argocd}}, data: {other: kept}}";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Kustomize.class)
  void theComponentAddsTheHealthScript(Kustomize program) throws IOException {
    Files.writeString(folder.resolve("install.yaml"), CONFIG_MAP.formatted(""));
    Files.writeString(
        folder.resolve("kustomization.yaml"),
        "namespace: argocd\nresources: [install.yaml]\n"
            + Kustomize.using("deploy/argocd", folder));

    assertHasTheScript(program.build(folder).get(0));
  }

  @Test
  void theCommandInTheDocsAddsTheHealthScript() throws IOException {
    Cluster cluster = SharedCluster.get().cluster();
    cluster.createNamespace("argocd");
    cluster.apply(CONFIG_MAP.formatted("namespace: argocd,"));
    Matcher block =
        Pattern.compile("(?s)```sh\n(.*?)```").matcher(Files.readString(Path.of("docs/argocd.md")));
    assertThat(block.find()).isTrue();

    Command.of("/bin/sh", "-ec", block.group(1))
        .with("PATH", Tools.cluster().folder())
        .with("KUBECONFIG", cluster.kubeconfig())
        .with("KUBECACHEDIR", folder)
        .run()
        .orThrow();

    assertHasTheScript(
        cluster.api().find(new ApiType("v1", "configmaps"), "argocd", "argocd-cm").orElseThrow());
  }

  private static void assertHasTheScript(JsonNode configMap) throws IOException {
    Map<String, String> expected = new HashMap<>(Map.of("other", "kept"));
    for (Kind kind : Kind.values()) {
      expected.put(
          "resource.customizations.health." + Kind.GROUP + "_" + kind.managedKind(),
          Files.readString(Path.of("deploy/argocd/health.lua")));
      expected.put(
          "resource.customizations.actions." + Kind.GROUP + "_" + kind.managedKind(),
          Files.readString(Path.of("deploy/argocd/actions.yaml")));
    }
    assertThat(configMap.at("/metadata/name").asText()).isEqualTo("argocd-cm");
    assertThat(Json.strings(configMap.at("/metadata/labels")))
        .containsEntry("app.kubernetes.io/part-of", "argocd");
    assertThat(Json.strings(configMap.path("data"))).isEqualTo(expected);
  }
}
