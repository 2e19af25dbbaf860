package dev.refloat.operator.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The webhook behind a real API server, with the chart's configuration and rights. */
class DrainWebhookIT extends ClusterTest {
  private static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");

  /** For the chart's release in the namespace of the account that the tests' operators use. */
  private static final String CONFIGURATION = "refloat.operators.drains";

  @Test
  void twoEvictionsNeverBothPassAlthoughTheLeaderIsKilledAndWithNoCopyLeftAllDo()
      throws IOException {
    App db =
        stage.running(Spec.statefulSet("db").policy("Parallel").gated().spec("minReadySeconds: 1"));
    Command jar = jar();
    ChartRole.grantLease(stage);
    List<Integer> ports = LocalCluster.freePorts(2);
    configure(ports.get(1));
    Daemon leader = start("first", jar, ports.get(0));
    Await.until(leader::log, () -> leader.log().contains("is now the leader"));
    Daemon standby = start("second", jar, ports.get(1));
    Await.until(
        standby::log, () -> Cli.run(stage, "doctor").out().contains(CONFIGURATION + " answers"));

    assertThat(evict("db-2", "dryRun: [All]")).isEmpty();
    assertThat(db.pod("db-2").orElseThrow().meta().annotations())
        .doesNotContainKey(Keys.DRAIN_REQUEST);

    // Its precondition fails after the webhook's yes, which leaves a grant that may still be used.
    Await.until(
        "a grant",
        () -> evict("db-0", "preconditions: {resourceVersion: '1'}").contains("ResourceVersion"));
    leader.close();
    assertThat(evict("db-1", "")).contains("Refloat has yet to decide");

    // The standby need not wait for the lease to run out.
    stage.patch(LEASE, "refloat", "spec: {holderIdentity: null}");
    db.await(
        "to show the drain",
        () ->
            Cli.run(stage, "status", "sts/db")
                .out()
                .matches("(?s).*Drain of pod db-1, since \\S+, blocked by DrainGoesFirst.*"));
    assertThat(evict("db-1", "")).contains("Pod db-0 is being drained");
    Stream.of("db-0", "db-1", "db-2")
        .map(
            pod ->
                CompletableFuture.runAsync(
                    () -> Await.until("the eviction of " + pod, () -> evict(pod, "").isEmpty()),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(db.replacedPods()).containsExactlyInAnyOrder("db-0", "db-1", "db-2");
    assertThat(db.fewestReady()).isEqualTo(2);

    // Refloat's own evictions pass its webhook.
    db.setImage(Spec.NEXT).awaitReady();
    // The webhook and the leader both annotate a pod, and either may lose several races in a row.
    assertThat(standby.log().lines().filter(line -> !line.contains("the object has been modified")))
        .noneMatch(line -> line.contains("WARN") || line.contains("ERROR"));

    standby.close();
    assertThat(Stream.of("db-0", "db-1", "db-2").map(pod -> evict(pod, ""))).containsOnly("");
    assertThat(Cli.run(stage, "doctor").out()).contains(CONFIGURATION + ": WebhookSilent");
  }

  @ParameterizedTest
  @EnumSource(Helm.class)
  void anUpgradeOfTheChartKeepsTheCertificatesAndOldOnesArePruned(Helm helm) {
    String name = "refloat." + stage.namespace() + ".drains";
    Command upgrade =
        chart(helm.command("upgrade", "--install"), stage.namespace())
            .with("KUBECONFIG", stage.cluster().kubeconfig());
    upgrade.run().orThrow();
    closing(
        () ->
            helm.command("uninstall", "refloat", "--namespace", stage.namespace())
                .with("KUBECONFIG", stage.cluster().kubeconfig())
                .run()
                .orThrow());
    List<Registration> copies =
        IntStream.rangeClosed(0, Registration.MOST_CERTIFICATES)
            .mapToObj(copy -> new Registration(stage.cluster().api(), name, certificate(copy)))
            .toList();

    copies.forEach(Registration::renew);
    JsonNode registered = clientConfig(name);
    assertThat(bundle(name))
        .doesNotContain(certificate(0))
        .contains(certificate(1), certificate(Registration.MOST_CERTIFICATES));
    assertThat(copies)
        .allMatch(
            copy ->
                copy.isCalledAt(registered.at("/service/path").asText()) && !copy.isCalledAt("/"));

    upgrade
        .and("--set", "watchNamespaces={%s,default}".formatted(stage.namespace()))
        .run()
        .orThrow();
    JsonNode rendered = rendered(stage.namespace()).get(1);
    stage.cluster().apply(rendered);
    assertThat(clientConfig(name))
        .as("after Helm's upgrade and a server-side apply")
        .isEqualTo(registered);

    String version = Meta.of(configuration(name)).resourceVersion();
    copies.get(1).renew();
    assertThat(Meta.of(configuration(name)).resourceVersion()).as("at rest").isEqualTo(version);

    stage.cluster().kubectl("replace", "-f", "-").reading(rendered.toString()).run().orThrow();
    copies.get(1).renew();
    assertThat(bundle(name)).as("after a replace").isEqualTo(certificate(1) + "\n");
  }

  private Command chart(Command helm, String namespace) {
    return helm.and(
        "refloat",
        Helm.CHART,
        "--namespace",
        namespace,
        "--set",
        "image.repository=none,replicaCount=1,crds.install=false,admissionPolicies.enabled=false,drains.enabled=true,watchNamespaces={%s}"
            .formatted(stage.namespace()));
  }

  /** The Service, the configuration, and the role with its binding. */
  private List<ObjectNode> rendered(String namespace) {
    List<ObjectNode> objects =
        Yaml.parseAll(
            chart(Helm.V4.command("template"), namespace)
                .and("--show-only", "templates/drains.yaml")
                .run()
                .orThrow());
    return Stream.of(
            "Service", "ValidatingWebhookConfiguration", "ClusterRole", "ClusterRoleBinding")
        .map(
            kind ->
                objects.stream()
                    .filter(object -> object.path("kind").asText().equals(kind))
                    .findFirst()
                    .orElseThrow())
        .toList();
  }

  /** No Service works here, so the API server calls that port. */
  private void configure(int port) {
    List<ObjectNode> objects = rendered("operators");
    objects
        .get(1)
        .withObject("/webhooks/0")
        .putObject("clientConfig")
        .put("url", "https://127.0.0.1:" + port + "/evictions");
    for (JsonNode object : objects.subList(1, objects.size())) {
      stage.cluster().apply(object);
      closing(() -> stage.cluster().delete(object, "Background"));
    }
  }

  private Daemon start(String identity, Command jar, int port) throws IOException {
    Daemon copy =
        closing(
            SharedCluster.get()
                .background(
                    stage.namespace() + identity,
                    jar.and(
                        "--leader-elect",
                        "--identity=" + identity,
                        "--lease-namespace=" + stage.namespace(),
                        "--drain-webhook=" + CONFIGURATION,
                        "--drain-host=127.0.0.1",
                        "--http-host=127.0.0.1",
                        "--drain-port=" + port)));
    Await.until(copy::log, () -> copy.log().contains("is watching"));
    return copy;
  }

  /** Why it was refused; empty if it was not. */
  private String evict(String pod, String options) {
    try {
      stage
          .cluster()
          .api()
          .send(
              Request.create(
                  ApiType.POD.at(stage.namespace(), pod) + "/eviction",
                  Yaml.parse(
                      "{apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}, deleteOptions: {%s}}"
                          .formatted(pod, options))));
      return "";
    } catch (ApiException refused) {
      return refused.words();
    }
  }

  private static String certificate(int copy) {
    return "-----BEGIN CERTIFICATE-----\ncopy" + copy + "\n-----END CERTIFICATE-----";
  }

  private JsonNode configuration(String name) {
    return stage.cluster().api().find(Registration.TYPE, "", name).orElseThrow();
  }

  private JsonNode clientConfig(String name) {
    return configuration(name).at("/webhooks/0/clientConfig");
  }

  private String bundle(String name) {
    return new String(
        Base64.getDecoder().decode(clientConfig(name).path("caBundle").asText()), UTF_8);
  }
}
