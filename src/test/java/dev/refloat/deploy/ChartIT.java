package dev.refloat.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.Release;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Helm;
import dev.refloat.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the chart renders. That it runs is shown by the end-to-end tier. */
class ChartIT {
  /** They are most of the output. */
  private static final String NO_CRDS = "crds.install=false";

  private static final Map<Helm, Path> PACKAGES = new ConcurrentHashMap<>();

  @TempDir static Path folder;

  private static String packageBy(Helm helm) {
    return PACKAGES
        .computeIfAbsent(helm, absent -> helm.packageInto(folder.resolve(helm.name())))
        .toString();
  }

  @ParameterizedTest
  @EnumSource(Helm.class)
  void thePackageLintsAndCarriesTheCrdsMarkedToBeKept(Helm helm) {
    helm.command(
            "lint", "--strict", packageBy(helm), "--set", "image.repository=example.com/refloat")
        .run()
        .orThrow();

    List<ObjectNode> crds = ofKind(objects(template(helm)), "CustomResourceDefinition");

    assertThat(crds)
        .hasSize(2)
        .allSatisfy(
            crd -> {
              assertThat(crd.path("spec"))
                  .isEqualTo(
                      Yaml.read(Path.of("crds", Meta.of(crd).name() + ".yaml")).path("spec"));
              assertThat(Meta.of(crd).annotations())
                  .containsEntry("helm.sh/resource-policy", "keep")
                  .containsEntry("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")
                  .containsEntry("kustomize.toolkit.fluxcd.io/prune", "disabled");
            });
  }

  @ParameterizedTest
  @EnumSource(Helm.class)
  void valuesReachThePod(Helm helm) {
    String digest = "sha256:" + "a".repeat(64);
    JsonNode plain = ofKind(render(helm), "Deployment").get(0).at("/spec/template/spec");
    JsonNode spec =
        ofKind(
                render(
                    helm,
                    "priorityClassName=high",
                    "maxUnavailable=50%",
                    "maxSurge=0",
                    "replicaCount=3",
                    "image.digest=" + digest,
                    "imagePullSecrets[0].name=pull",
                    "nodeSelector.disk=ssd",
                    "log.format=json"),
                "Deployment")
            .get(0)
            .path("spec");

    assertThat(plain.has("priorityClassName")).isFalse();
    assertThat(plain.at("/containers/0/image").asText())
        .isEqualTo("example.com/refloat:" + Release.VERSION);
    assertThat(spec.at("/strategy/rollingUpdate"))
        .isEqualTo(Yaml.parse("{maxUnavailable: 50%, maxSurge: 0}"));
    assertThat(spec.path("replicas").asInt()).isEqualTo(3);
    assertThat(
            Json.copy(spec.at("/template/spec"))
                .retain("priorityClassName", "imagePullSecrets", "nodeSelector"))
        .isEqualTo(
            Yaml.parse(
                "{priorityClassName: high, imagePullSecrets: [{name: pull}], nodeSelector: {disk:"
                    + " ssd}}"));
    assertThat(spec.at("/template/spec/containers/0").toString())
        .contains("refloat@" + digest, "--log-format=json");
  }

  @ParameterizedTest
  @EnumSource(Helm.class)
  void badValuesAreRefusedByName(Helm helm) {
    Map.of(
            "replicas=2",
            "replicas",
            "image.tagg=1",
            "tagg",
            "log.level=loud",
            "level",
            "maxSurge=0",
            "cannot both be zero",
            "watchNamespaces={A_B}",
            "watchNamespaces",
            "migration.enabled=true",
            "migration.image is required",
            "image.repository=",
            "image.repository is required")
        .forEach(
            (value, cause) -> {
              Command.Result result = template(helm, value).run();
              assertThat(result.succeeded()).as(value).isFalse();
              assertThat(result.output()).contains(cause);
            });
  }

  @Test
  void theRoleHasNoSecretsNoWildcardsAndNoClaimDeletes() {
    List<JsonNode> rules =
        render(Helm.V4).stream()
            .flatMap(object -> Json.items(object.path("rules")).stream())
            .toList();

    assertThat(rules)
        .isNotEmpty()
        .map(JsonNode::toString)
        .noneMatch(rule -> rule.contains("*") || rule.contains("secrets"));
    assertThat(rules)
        .map(JsonNode::toString)
        .filteredOn(rule -> rule.contains("persistentvolumeclaims"))
        .singleElement()
        .asString()
        .doesNotContain("delete");
  }

  @Test
  void onlyDrainsBringAWebhookAndTheRightToPatchIt() {
    List<ObjectNode> guarding = render(Helm.V4, "drains.enabled=true");
    JsonNode webhook = ofKind(guarding, "ValidatingWebhookConfiguration").get(0);

    assertThat(render(Helm.V4).toString()).doesNotContainIgnoringCase("webhook");
    assertThat(webhook.at("/webhooks/0/failurePolicy").asText()).isEqualTo("Ignore");
    assertThat(guarding.stream().flatMap(object -> Json.items(object.path("rules")).stream()))
        .filteredOn(rule -> rule.toString().contains("webhook"))
        .extracting(rule -> rule.path("verbs") + " " + rule.path("resourceNames"))
        .containsExactly("[\"get\",\"patch\"] [\"" + Meta.of(webhook).name() + "\"]");
  }

  @Test
  void onlyConfigBringsARightOnConfigMapsAndNoneToChangeOne() {
    assertThat(render(Helm.V4).stream().map(object -> object.path("rules").toString()))
        .noneMatch(rules -> rules.contains("configmaps"));
    assertThat(render(Helm.V4, "config.enabled=true", "watchNamespaces={a}"))
        .filteredOn(object -> object.path("rules").toString().contains("configmaps"))
        .singleElement()
        .satisfies(
            role -> {
              assertThat(role.path("kind").asText()).isEqualTo("Role");
              assertThat(role.path("rules").toString())
                  .contains(
                      "[\"configmaps\"],\"verbs\":[\"get\",\"list\",\"watch\",\"create\",\"delete\"]");
            });
  }

  @Test
  void onlyMigrationAndSnapshotsBringTheRightsOnClaimsAndVolumes() {
    Function<List<ObjectNode>, List<String>> rules =
        objects ->
            objects.stream()
                .flatMap(object -> Json.items(object.path("rules")).stream())
                .map(rule -> rule.path("resources") + " " + rule.path("verbs"))
                .toList();
    List<ObjectNode> migrating =
        render(Helm.V4, "migration.enabled=true", "migration.image=copy:1");
    List<String> added = new ArrayList<>(rules.apply(migrating));

    added.removeAll(rules.apply(render(Helm.V4)));

    assertThat(added)
        .containsExactly(
            "[\"persistentvolumeclaims\"] [\"delete\"]", "[\"persistentvolumes\"] [\"patch\"]");
    assertThat(ofKind(migrating, "Deployment").toString()).contains("--copy-image=copy:1");

    List<String> forSnapshots =
        new ArrayList<>(rules.apply(render(Helm.V4, "snapshots.enabled=true")));
    forSnapshots.removeAll(rules.apply(render(Helm.V4)));
    assertThat(forSnapshots)
        .containsAll(added)
        .filteredOn(rule -> !added.contains(rule))
        .containsExactlyInAnyOrder(
            "[\"volumesnapshots\"] [\"get\",\"list\",\"watch\",\"create\",\"patch\",\"delete\"]",
            "[\"volumesnapshots\"] [\"get\",\"list\",\"watch\"]",
            "[\"volumesnapshotclasses\"] [\"list\"]",
            "[\"csidrivers\"] [\"get\"]");
  }

  @Test
  void withListedNamespacesTheOnlyClusterWideRightsAreToReadNodesNamespacesAndStorage() {
    List<ObjectNode> objects = render(Helm.V4, "watchNamespaces={a,b}");
    String bound =
        ofKind(objects, "ClusterRoleBinding").stream()
            .map(binding -> binding.at("/roleRef/name").asText())
            .collect(joining());

    assertThat(ofKind(objects, "Role"))
        .map(role -> Meta.of(role).namespace())
        .containsExactlyInAnyOrder("a", "b", "default");
    assertThat(ofKind(objects, "ClusterRole"))
        .filteredOn(role -> Meta.of(role).name().equals(bound))
        .singleElement()
        .satisfies(
            role ->
                assertThat(role.path("rules"))
                    .map(rule -> rule.path("resources") + " " + rule.path("verbs"))
                    .containsExactly(
                        "[\"nodes\"] [\"get\",\"list\",\"watch\"]",
                        "[\"namespaces\"] [\"list\",\"watch\"]",
                        "[\"persistentvolumes\"] [\"get\",\"list\"]",
                        "[\"storageclasses\"] [\"list\"]"));
  }

  @Test
  void theCredentialsForPrometheusComeFromASecret() {
    String secret = "prometheus.secret.";
    JsonNode pod =
        ofKind(
                render(
                    Helm.V4,
                    secret + "name=hosted",
                    secret + "urlKey=url",
                    secret + "tokenKey=token",
                    secret + "headersKey=headers"),
                "Deployment")
            .get(0)
            .at("/spec/template/spec");

    assertThat(pod.at("/containers/0/env").findValues("secretKeyRef"))
        .containsExactly(
            Yaml.parse("{name: hosted, key: headers}"), Yaml.parse("{name: hosted, key: url}"));
    assertThat(pod.at("/containers/0/env").findValuesAsText("name"))
        .contains("REFLOAT_PROMETHEUS_URL", "REFLOAT_PROMETHEUS_HEADER");
    assertThat(pod.at("/containers/0/args").toString())
        .contains(
            "--prometheus-token-file="
                + pod.at("/containers/0/volumeMounts/0/mountPath").asText()
                + "/token")
        .doesNotContain("--prometheus-ca-file");
    assertThat(pod.at("/volumes/0/secret"))
        .isEqualTo(Yaml.parse("{secretName: hosted, items: [{key: token, path: token}]}"));
    assertThat(template(Helm.V4, secret + "name=hosted").run().output())
        .contains("at least one of urlKey");
    assertThat(template(Helm.V4, secret + "name=hosted", secret + "tokenKey=token").run().output())
        .contains("needs either prometheus.url");
    assertThat(template(Helm.V4, "prometheus.url=https://me:hush@host").run().output())
        .contains("prometheus.secret.urlKey")
        .doesNotContain("hush");
  }

  @Test
  void monitoringObjectsComeOnlyOnRequest() {
    List<ObjectNode> objects =
        render(Helm.V4, "metrics.serviceMonitor.enabled=true", "metrics.alerts.enabled=true");

    assertThat(render(Helm.V4))
        .noneMatch(object -> object.path("apiVersion").asText().startsWith("monitoring"));
    assertThat(ofKind(objects, "PrometheusRule").get(0).path("spec"))
        .isEqualTo(Yaml.read(Path.of(Helm.CHART, "files/alerts.yaml")));
    assertThat(Meta.of(ofKind(objects, "Service").get(0)).labels())
        .containsAllEntriesOf(
            Json.strings(
                ofKind(objects, "ServiceMonitor").get(0).at("/spec/selector/matchLabels")));
  }

  @ParameterizedTest
  @CsvSource({
    "replicaCount=2, ''",
    "'replicaCount=1,podDisruptionBudget.maxUnavailable=0', replicaCount",
    "podDisruptionBudget.enabled=false, podDisruptionBudget",
    "podDisruptionBudget.maxUnavailable=60%, podDisruptionBudget",
    "priorityClassName=, priorityClassName"
  })
  void theNotesWarnOfWhatFallsShortOfHighAvailability(String values, String warned) {
    String output =
        Helm.V4
            .command(
                "install",
                "refloat",
                Helm.CHART,
                "--dry-run=client",
                "--set",
                "image.repository=x,priorityClassName=high,crds.install=false",
                "--set",
                values)
            .run()
            .orThrow();

    assertThat(
            Pattern.compile("WARNING: (?!no admission)(\\w+)")
                .matcher(output)
                .results()
                .map(warning -> warning.group(1))
                .collect(joining(" ")))
        .isEqualTo(warned);
  }

  @ParameterizedTest
  @EnumSource(Helm.class)
  void policiesComeWhereTheyAreServedAndTheGuardsOutliveTheRelease(Helm helm) {
    String[] served = {
      "--api-versions", "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy"
    };

    List<ObjectNode> bindings =
        ofKind(
            objects(template(helm, "watchNamespaces={a}", NO_CRDS).and(served)),
            "ValidatingAdmissionPolicyBinding");

    assertThat(bindings)
        .hasSize(6)
        .allSatisfy(
            binding -> {
              assertThat(binding.at("/spec/matchResources").toString()).contains("[\"a\"]");
              assertThat(Meta.of(binding).annotation("helm.sh/resource-policy").isPresent())
                  .isEqualTo(binding.at("/spec/validationActions/0").asText().equals("Deny"));
            });
    assertThat(
            template(helm, "admissionPolicies.enabled=false", NO_CRDS).and(served).run().orThrow())
        .doesNotContain("ValidatingAdmissionPolicy");
  }

  @ParameterizedTest
  @CsvSource({"true, does not serve them", "false, admissionPolicies.enabled is false"})
  void withoutAdmissionPoliciesTheNotesSayWhatIsUnguarded(boolean enabled, String why) {
    String output =
        Helm.V4
            .command(
                "install",
                "refloat",
                Helm.CHART,
                "--dry-run=client",
                "--set",
                "image.repository=x,crds.install=false,admissionPolicies.enabled=" + enabled)
            .run()
            .orThrow();

    assertThat(output)
        .contains(why, "kubectl refloat adopt")
        .doesNotContain("kind: ValidatingAdmissionPolicy");
  }

  private Command template(Helm helm, String... values) {
    Command command =
        helm.command(
            "template",
            "refloat",
            packageBy(helm),
            "--kube-version",
            Binaries.KUBERNETES,
            "--set",
            "image.repository=example.com/refloat");
    return values.length == 0 ? command : command.and("--set", String.join(",", values));
  }

  private List<ObjectNode> render(Helm helm, String... values) {
    return objects(template(helm, values).and("--set", NO_CRDS));
  }

  private static List<ObjectNode> objects(Command template) {
    String output = template.run().orThrow();
    return Yaml.parseAll(output.substring(output.indexOf("---")));
  }

  private static List<ObjectNode> ofKind(List<ObjectNode> objects, String kind) {
    return objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
  }
}
