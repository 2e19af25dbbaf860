package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Spec;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertTest {
  private static final String WEB =
      "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, %s}, spec: {%s}}\n---\n";

  private static String convert(String yaml) {
    return Cli.offline(yaml, "convert").orThrow();
  }

  @Test
  void onlyTheTypeChangesAndCommentsStay() {
    String stream =
        """
        # A licence \ud83d\ude00
        ---
        # Source: db/templates/set.yaml \ud83d\ude00
        apiVersion: "%s"   # why
        kind: %s
        metadata: &meta {name: db}
        spec:
          template: {metadata: *meta, spec: {mode: 0644, flag: on, text: "1e3"}}
        --- # next
        apiVersion: apps/v1
        kind: DaemonSet
        ---
        apiVersion: apps.example.com/v1
        kind: StatefulSet
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {annotations: {helm.sh/hook: test}}
        ---
        # the end
        """;
    String original = stream.formatted("apps/v1", "StatefulSet");
    String converted = stream.formatted("refloat.dev/v1alpha1", "ManagedStatefulSet");

    assertThat(convert(original)).isEqualTo(converted);
    assertThat(convert(converted)).isEqualTo(converted);
    assertThat(Cli.offline(converted, "convert", "--reverse").orThrow()).isEqualTo(original);
  }

  @Test
  void anAliasOfTheKindKeepsItsValue() {
    assertThat(convert("# why\napiVersion: apps/v1\nkind: &k Deployment\nspec: {a: *k, b: 'on'}"))
        .isEqualTo(
            """
            # why
            apiVersion: refloat.dev/v1alpha1
            kind: ManagedDeployment
            spec:
              a: Deployment
              b: "on"
            """);
  }

  @Test
  void anExportLosesWhatBelongedToTheLiveObject() {
    String export =
        """
        {"apiVersion": "apps/v1", "kind": "DeploymentList", "items": [{
          "metadata": {"name": "web", "uid": "1", "resourceVersion": "2"},
          "spec": {"replicas": 1}, "status": {"replicas": 1}}]}
        """;

    assertThat((JsonNode) Yaml.parse(convert(export)))
        .isEqualTo(
            Yaml.parse(
                """
                apiVersion: v1
                kind: List
                items:
                - apiVersion: refloat.dev/v1alpha1
                  kind: ManagedDeployment
                  metadata: {name: web}
                  spec: {replicas: 1}
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          autoscaling/v2        | HorizontalPodAutoscaler | scaleTargetRef | apiVersion: apps/v1, kind: Deployment,
          autoscaling.k8s.io/v1 | VerticalPodAutoscaler   | targetRef      | apiVersion: apps/v1, kind: Deployment,
          keda.sh/v1alpha1      | ScaledObject            | scaleTargetRef | ''
          """)
  void anAutoscalerFollowsWhereReplicasIsSet(
      String apiVersion, String kind, String field, String type) {
    String scaler =
        "{apiVersion: %s, kind: %s, metadata: {namespace: shop}, spec: {%s: {%s name: web}}}\n"
            .formatted(apiVersion, kind, field, type);

    String converted = convert(WEB.formatted("", "replicas: 0") + scaler);
    String reversed = Cli.offline(converted, "convert", "--reverse").orThrow();

    assertThat(Yaml.parseAll(converted).get(1).path("spec").path(field))
        .isEqualTo(
            Yaml.parse("{apiVersion: refloat.dev/v1alpha1, kind: ManagedDeployment, name: web}"));
    assertThat(Yaml.parseAll(reversed).get(1).path("spec").path(field))
        .isEqualTo(Yaml.parse("{apiVersion: apps/v1, kind: Deployment, name: web}"));
    assertThat(convert(WEB.formatted("", "replicas: null") + scaler).endsWith(scaler))
        .as("a vertical one follows also with no replicas")
        .isEqualTo(!field.equals("targetRef"));
    assertThat(convert(WEB.formatted("namespace: other", "replicas: 1") + scaler)).endsWith(scaler);
    assertThat(convert(scaler)).isEqualTo(scaler);
  }

  @Test
  void theWayBackKeepsThePriorityClassAndNamesWhatIsLost() {
    Cli reversed =
        Cli.offline(
            """
            apiVersion: refloat.dev/v1alpha1
            kind: ManagedStatefulSet
            metadata: {name: db}
            spec:
              priorityClassName: high
              progressDeadlineSeconds: 60
              recovery: {autoRollback: true}
              deletionPolicy: null
              template: {spec: {priorityClassName: low}}
            ---
            apiVersion: refloat.dev/v1alpha1
            kind: ManagedDeployment
            spec: {priorityClassName: "", progressDeadlineSeconds: 60}
            """,
            "convert",
            "--reverse");

    assertThat(Yaml.parseAll(reversed.orThrow()))
        .map(workload -> workload.path("spec").toString())
        .containsExactly(
            "{\"template\":{\"spec\":{\"priorityClassName\":\"high\"}}}",
            "{\"progressDeadlineSeconds\":60}");
    assertThat(reversed.err())
        .isEqualToIgnoringNewLines(
            "refloat: warning: standard input:1: left out spec.recovery,"
                + " spec.progressDeadlineSeconds of db, which a StatefulSet does not have");
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, statefulset",
    "apps/v1beta2, StatefulSet",
    "extensions/v1beta1, Deployment"
  })
  void aNearMissIsLeftWithAWarning(String apiVersion, String kind) {
    String manifest = "apiVersion: %s\nkind: %s\n".formatted(apiVersion, kind);

    Cli converted = Cli.offline(manifest, "convert");

    assertThat(converted.orThrow()).isEqualTo(manifest);
    assertThat(converted.err()).contains("standard input:1: left as it is", kind, apiVersion);
  }

  @Test
  void malformedInputPrintsNothing() {
    Cli failed = Cli.offline(WEB.formatted("", "") + "a: [\n", "convert");

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).startsWith("refloat: standard input:3: ").hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({
    "Delete, ManagedDeployment, false",
    "Orphan, Deployment, false",
    "null, ManagedDeployment, true"
  })
  void aVerticalAutoscalerFollowsOnlyToAnOwner(String policy, String target, boolean warns) {
    Cli converted =
        Cli.offline(
            Spec.deployment("web").spec("deletionPolicy: " + policy).object()
                + "{\"apiVersion\": \"autoscaling.k8s.io/v1\", \"kind\": \"VerticalPodAutoscaler\","
                + " \"spec\": {\"targetRef\": {\"apiVersion\": \"apps/v1\", \"kind\":"
                + " \"Deployment\", \"name\": \"web\"}}}",
            "convert");

    assertThat(Yaml.parseAll(converted.orThrow()).get(1).at("/spec/targetRef/kind").asText())
        .isEqualTo(target);
    assertThat(converted.err().contains("deletionPolicy")).isEqualTo(warns);
  }

  @Test
  void aReleasesDigestFollowsAllButTheValuesOfSecrets() {
    UnaryOperator<String> digest =
        other ->
            Yaml.parseAll(
                    Cli.offline(
                            Spec.deployment("web").asNative().object().toString()
                                + Yaml.parse(other),
                            "convert",
                            "--release-digest")
                        .orThrow())
                .get(0)
                .at("/spec/releaseDigest")
                .asText();
    String secret = digest.apply("{apiVersion: v1, kind: Secret, data: {a: x}}");

    assertThat(digest.apply("{apiVersion: v1, kind: Secret, data: {a: z}}"))
        .isNotEmpty()
        .isEqualTo(secret);
    assertThat(digest.apply("{apiVersion: v1, kind: Secret, data: {b: x}}")).isNotEqualTo(secret);
    assertThat(digest.apply("{apiVersion: v1, kind: ConfigMap, data: {a: x}}"))
        .isNotEqualTo(digest.apply("{apiVersion: v1, kind: ConfigMap, data: {a: z}}"));
  }
}
