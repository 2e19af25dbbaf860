package dev.refloat.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.ClassArchive;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartPolicies;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rows of docs/habits.md, with Helm 4 and the plugin as a release packs it. */
public class HelmHabitsIT extends ClusterTest {
  private static final Spec DB = Spec.statefulSet("db").replicas(1).deletingClaims().asNative();
  private static final String[] CONVERTING = {"--post-renderer", "refloat"};

  @TempDir Path folder;

  @BeforeEach
  void installThePlugin() {
    Command.of("deploy/helm/pack-post-renderer", folder.toString()).run().orThrow();
    helm(
            "plugin",
            "install",
            "--verify=false",
            folder.resolve("refloat-post-renderer.tgz").toString())
        .run()
        .orThrow();
  }

  @Test
  @DisplayName("helm upgrade --post-renderer")
  void aConversionWithoutAdoptIsRefusedAndItsWayOutWorks() throws IOException {
    ChartPolicies.cover(stage);
    release(DB.object()).run().orThrow();
    App set = stage.watching(DB).awaitReady();
    List<String> before = set.identities(ApiType.POD, ApiType.CLAIM);
    Await.until("the policy", () -> refuses("annotations: {meta.helm.sh/release-name: db}"));

    Command.Result refused = release(DB.object()).and(CONVERTING).run();

    assertThat(refused.succeeded()).isFalse();
    assertThat(refused.output())
        .contains(
            "Helm would now delete StatefulSet db",
            "kubectl refloat adopt -n " + stage.namespace() + " statefulset/db");
    Cli.reading(helm("get", "manifest", "db").run().orThrow(), stage, "adopt", "-f", "-").orThrow();
    Await.until(
        "the policy to see that", () -> !refuses("annotations: {meta.helm.sh/release-name: db}"));
    release(DB.object()).and(CONVERTING).and("--wait").run().orThrow();
    assertThat(set.identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
  }

  @Test
  void whatThePostRendererSaysReachesTheUser() throws IOException {
    Path fields = Files.writeString(folder.resolve("fields.yaml"), "bd: {rollout: {}}");
    Command refused =
        release(DB.object()).and(CONVERTING).and("--post-renderer-args=--fields=" + fields);
    Command throughPipe =
        new Command(
            Stream.concat(
                    Stream.of("sh", "-c", "\"$@\" 2>&1 | cat", "sh"), refused.words().stream())
                .toList(),
            refused.environment(),
            "",
            refused.limit());
    assertThat(throughPipe.run().output()).contains("no StatefulSet or Deployment bd");

    Path log = folder.resolve("log");
    new Command(
            Stream.concat(
                    Stream.of("sh", "-c", "\"$@\" 2>\"$0\"", log.toString()),
                    refused.words().stream())
                .toList(),
            refused.environment(),
            "",
            refused.limit())
        .run();
    Await.until(
        "the log to say it",
        () ->
            Command.of("grep", "-q", "no StatefulSet or Deployment bd", log.toString())
                .run()
                .succeeded());
  }

  @Test
  void doctorNamesAGuardThatIsBoundAndRefusesNothing() {
    Assumptions.assumeFalse(Binaries.KUBERNETES.startsWith("1.29."), "no admission policies");
    stage.apply(DB.replicas(0).metadata("annotations: {meta.helm.sh/release-name: db}"));
    assertThat(Cli.run(stage, "doctor").exitCode()).isZero();

    // With no policy behind it, a binding lets all through, as it does on a server that has dropped
    // its watch.
    stage
        .cluster()
        .apply(
            """
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,
             metadata: {name: %1$s.adopt-statefulsets, labels: {app.kubernetes.io/name: refloat}},
             spec: {policyName: none, validationActions: [Deny],
               matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}}}}
            """
                .formatted(stage.namespace()));

    assertThat(Cli.run(stage, "doctor").out()).contains("/db: GuardDead");
  }

  @Test
  void aConversionByFluxIsRefusedUntilTheSetIsAdopted() {
    String byFlux = "labels: {kustomize.toolkit.fluxcd.io/name: apps}";
    ChartPolicies.cover(stage);
    stage.apply(DB.replicas(0).metadata(byFlux));

    Await.until("the policy", () -> refuses(byFlux));
    assertThat(refuses("labels: {by: hand}")).isFalse();
    Cli.run(stage, "adopt", "sts/db").orThrow();
    Await.until("the policy to see that", () -> !refuses(byFlux));
  }

  @Test
  @DisplayName("helm upgrade --wait")
  void anUpgradeThatCuresAHoldGivesTheResourceANewGeneration() throws IOException {
    JsonNode needy = DB.pod("serviceAccountName: db").object();
    assertThat(release(needy).and(CONVERTING).and("--wait").run().output())
        .contains("serviceaccount \"db\" not found");
    App db = stage.watching(Spec.statefulSet("db"));
    long held = Meta.of(db.resource()).generation();

    release(needy, Yaml.parse("{apiVersion: v1, kind: ServiceAccount, metadata: {name: db}}"))
        .and(CONVERTING)
        .and("--wait")
        .run()
        .orThrow();

    assertThat(Meta.of(db.resource()).generation()).isGreaterThan(held);
    assertThat(db.isReady()).isTrue();
  }

  @Test
  @DisplayName("helm uninstall")
  void aSetThatAnUninstallLeftBehindIsNamedReleasedAndInstalledAgain() throws IOException {
    release(DB.object()).run().orThrow();
    App set = stage.watching(DB).awaitReady();
    List<String> before = set.identities(ApiType.POD, ApiType.CLAIM);
    Cli.run(stage, "adopt", "sts/db").orThrow();
    release(DB.object()).and(CONVERTING).and("--wait").run().orThrow();

    helm("uninstall", "db", "--wait").run().orThrow();

    assertThat(Cli.run(stage, "doctor").out())
        .contains("/db: LeftBehind", "kubectl refloat release");
    assertThat(Cli.run(stage, "release", "sts/db").orThrow())
        .contains("can now be installed again.");
    release(DB.object()).run().orThrow();
    assertThat(set.awaitReady().identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
    assertThat(Cli.run(stage, "doctor").exitCode()).isZero();
  }

  private boolean refuses(String metadata) {
    try {
      stage
          .cluster()
          .api()
          .send(
              Request.create(
                      ApiType.resource(Kind.STATEFUL_SET).in(stage.namespace()),
                      Spec.statefulSet("db").metadata(metadata).object())
                  .dryRun());
      return false;
    } catch (ApiException e) {
      assertThat(e.words()).containsAnyOf("would now delete", "not yet synced");
      return e.words().contains("would now delete");
    }
  }

  private Command release(JsonNode... objects) throws IOException {
    Path templates = Files.createDirectories(folder.resolve("chart/templates"));
    Files.writeString(
        templates.resolveSibling("Chart.yaml"), "{apiVersion: v2, name: db, version: 1.0.0}");
    for (JsonNode object : objects) {
      Files.writeString(
          templates.resolve(object.path("kind").asText() + ".yaml"),
          new YAMLMapper().writeValueAsString(object));
    }
    return helm("upgrade", "--install", "db", templates.getParent().toString(), "--timeout=90s");
  }

  private Command helm(String... arguments) {
    return Helm.V4
        .command(arguments)
        .with("KUBECONFIG", stage.cluster().kubeconfig())
        .with("HELM_NAMESPACE", stage.namespace())
        .with("HELM_DATA_HOME", folder)
        .with("HELM_PLUGINS", folder.resolve("plugins"))
        .with(
            "PATH", Path.of("deploy").toAbsolutePath() + File.pathSeparator + System.getenv("PATH"))
        .with("JAVA_HOME", ClassArchive.javaHome())
        .with("REFLOAT_JAR", Path.of("target/refloat.jar").toAbsolutePath());
  }
}
