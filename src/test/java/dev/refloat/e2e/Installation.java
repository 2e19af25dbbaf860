package dev.refloat.e2e;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.demo.Case;
import dev.refloat.demo.Containers;
import dev.refloat.demo.Finding;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Stage;
import dev.refloat.fixture.Tools;
import dev.refloat.kube.ApiType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * The chart's release on the cluster that the e2e.* properties name, installed from its package.
 */
public final class Installation implements AutoCloseable {
  static final String NAMESPACE = "refloat-system";
  static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");

  final Cluster cluster =
      new Cluster(Path.of(property("kubeconfig")), Tools.cluster().program("kubectl"));
  final Containers containers = new RealContainers(property("app1"), property("app2"));

  private final SchedulerNudge nudge = new SchedulerNudge(cluster.api());
  private final Helm helm;
  private final Path chart;

  public Installation(Helm helm, Path folder) {
    this.helm = helm;
    this.chart = helm.packageInto(folder);
    cluster.apply(
        "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}"
            .formatted(NAMESPACE));
  }

  public static String property(String name) {
    return requireNonNull(System.getProperty("e2e." + name), "set -De2e." + name);
  }

  public Stage stage(String namespace) {
    nudge.cover(namespace);
    return new Stage(cluster, namespace);
  }

  Command helm(String... arguments) {
    return helm.command(arguments).with("KUBECONFIG", cluster.kubeconfig());
  }

  public void installOrUpgrade(String values) {
    String image = property("image");
    int colon = image.lastIndexOf(':');
    Command.Result result =
        helm(
                "upgrade",
                "--install",
                "refloat",
                chart.toString(),
                "--namespace",
                NAMESPACE,
                "--wait",
                "--timeout=3m",
                "--set-string",
                "image.repository="
                    + image.substring(0, colon)
                    + ",image.tag="
                    + image.substring(colon + 1),
                "--set",
                values)
            .within(Duration.ofMinutes(4))
            .run();
    if (!result.succeeded()) {
      throw new AssertionError(
          result.output()
              + cluster.kubectl("describe", "pods", "-n", NAMESPACE).run().output()
              + logs());
    }
  }

  String logs() {
    return cluster
        .kubectl("logs", "-n", NAMESPACE, "-l", "app.kubernetes.io/name=refloat", "--tail=-1")
        .run()
        .output();
  }

  String leader() {
    return cluster
        .api()
        .find(LEASE, NAMESPACE, "refloat")
        .map(lease -> lease.at("/spec/holderIdentity").asText())
        .orElse("");
  }

  List<JsonNode> pods() {
    return cluster.api().list(ApiType.POD, NAMESPACE, "");
  }

  void uninstall() {
    helm("uninstall", "refloat", "--namespace", NAMESPACE, "--wait", "--ignore-not-found")
        .run()
        .orThrow();
    Await.until("the operator's pods to go", () -> pods().isEmpty());
  }

  /** Plays all at once. */
  void assertDemoCasesPass(Stage stage) throws Exception {
    ExecutorService players = Executors.newCachedThreadPool();
    List<Callable<Finding>> cases =
        Stream.of(Case.values())
            .<Callable<Finding>>map(
                played -> () -> played.play(stage, containers, true, step -> {}))
            .toList();
    for (Future<Finding> finding : players.invokeAll(cases)) {
      assertThat(finding.get().good()).as(finding.get().seen()).isTrue();
    }
    players.shutdown();
    // The scale-down is meant to take those of its two members.
    assertThat(stage.witness().lostClaims())
        .isSubsetOf("data-members-refloat-1", "data-members-refloat-2");
    assertThat(logs()).contains("StuckPodDeleted").doesNotContain("ERROR", "system:serviceaccount");
  }

  @Override
  public void close() {
    nudge.close();
    uninstall();
    cluster.close();
  }
}
