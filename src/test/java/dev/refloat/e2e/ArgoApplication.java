package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * A Git repository that Argo CD syncs into a stage, under the policy of the example Application.
 */
final class ArgoApplication implements AutoCloseable {
  private static final ApiType APPLICATION = new ApiType("argoproj.io/v1alpha1", "applications");

  private final Stage stage;
  private final Path folder;

  ArgoApplication(Stage stage) {
    this.stage = stage;
    this.folder = Path.of(Installation.property("gitFolder"), stage.namespace());
    Command.of("git", "init", "-q", "-b", "main", folder.toString()).run().orThrow();
    Command.of("cp", "-r", "deploy/kustomize", folder.resolve("refloat").toString())
        .run()
        .orThrow();
  }

  /** A file of the next commit. */
  ArgoApplication with(String file, String content) {
    try {
      Path path = folder.resolve("app").resolve(file);
      Files.createDirectories(path.getParent());
      Files.writeString(path, content);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ArgoApplication commit(Spec workload, String kustomization) {
    return with("db.yaml", workload.object().toString())
        .commit("resources: [db.yaml]\n" + kustomization);
  }

  /** Returns once Argo CD has applied it. Its sync may still wait to prune. */
  ArgoApplication commit(String kustomization) {
    with("kustomization.yaml", kustomization);
    git("add", "-A");
    git(
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--allow-empty",
        "-m",
        "next");
    String head = git("rev-parse", "HEAD");
    stage
        .cluster()
        .apply(
            Yaml.merge(
                Yaml.read(Path.of("deploy/argocd/examples/workloads.yaml")),
                Yaml.parse(
                    """
                    metadata: {name: %1$s}
                    spec: {source: {repoURL: 'git://127.0.0.1/%1$s', path: app}, destination: {namespace: %1$s}}
                    """
                        .formatted(stage.namespace()))));
    stage
        .cluster()
        .kubectl(
            "annotate",
            "--overwrite",
            "-n",
            "argocd",
            "application",
            stage.namespace(),
            "argocd.argoproj.io/refresh=hard")
        .run()
        .orThrow();
    return await(
        "to apply the commit",
        status ->
            status.at("/operationState/syncResult/revision").asText().equals(head)
                && (!status.at("/operationState/syncResult/resources").isEmpty()
                    || status.at("/operationState/phase").asText().equals("Succeeded")));
  }

  ArgoApplication awaitHealth(String health) {
    return await("to be " + health, status -> status.at("/health/status").asText().equals(health));
  }

  ArgoApplication await(String what, Predicate<JsonNode> condition) {
    boolean held =
        Await.within(
            Duration.ofMinutes(3),
            () -> {
              Await.sleep(Duration.ofMillis(300));
              return condition.test(status());
            });
    assertThat(held)
        .as(
            () ->
                what
                    + ": "
                    + status()
                    + stage.kubectl("get", "msts,pods", "-o", "wide").run().output())
        .isTrue();
    return this;
  }

  private JsonNode status() {
    return stage
        .cluster()
        .api()
        .find(APPLICATION, "argocd", stage.namespace())
        .orElseThrow()
        .path("status");
  }

  private String git(String... arguments) {
    return Command.of("git", "-C", folder.toString()).and(arguments).run().orThrow().strip();
  }

  @Override
  public void close() {
    stage
        .cluster()
        .kubectl("delete", "-n", "argocd", "application", stage.namespace(), "--ignore-not-found")
        .run()
        .orThrow();
  }
}
