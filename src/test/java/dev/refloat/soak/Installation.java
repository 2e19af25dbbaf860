package dev.refloat.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.ChartAccount;
import dev.refloat.fixture.Helm;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.soak.watcher.Watcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Two copies of the operator under the chart's role, each behind a proxy of its own. */
final class Installation implements AutoCloseable {
  private static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");

  private static final String WEBHOOK = "refloat." + Soak.NAMESPACE + ".drains";

  private final Cluster cluster;
  private final StandInPrometheus prometheus = new StandInPrometheus();
  private final List<OperatorPod> pods = new ArrayList<>();

  Installation(
      LocalCluster local,
      Tampering tampering,
      Watcher watcher,
      Tenants tenants,
      Path logs,
      Tally tally)
      throws IOException {
    this.cluster = local.cluster();
    String token = ChartAccount.token(cluster, Soak.NAMESPACE);
    List<Integer> ports = LocalCluster.freePorts(2);
    guardDrains(ports.get(0));
    for (String identity : List.of("refloat-a", "refloat-b")) {
      FaultyProxy proxy =
          new FaultyProxy(
              local,
              token,
              request -> {
                Optional<Fault> fault = tampering.choose(request);
                if (fault.filter(some -> some != Fault.REPLIES_LOST).isEmpty()) {
                  tenants.operatorSends(request);
                }
                return fault;
              },
              (request, code) -> {
                if (code / 100 == 4) {
                  tenants.operatorWasRefused(request);
                } else if (code / 100 == 2 && request.deletesPod()) {
                  watcher.operatorDeleted(request.podUid());
                }
              });
      Path kubeconfig = proxy.writeKubeconfig(local.file(identity));
      List<String> flags =
          List.of(
              "--prometheus-url=" + prometheus.url(),
              "--drain-webhook=" + WEBHOOK,
              "--drain-host=127.0.0.1",
              "--drain-port=" + ports.get(pods.size()));
      pods.add(new OperatorPod(identity, kubeconfig, flags, proxy, logs, tally));
    }
  }

  /** No Service works here, so the API server calls the first copy, whether or not that leads. */
  private void guardDrains(int port) {
    String rendered =
        Helm.V4
            .command("template")
            .and(
                "refloat",
                Helm.CHART,
                "--namespace",
                Soak.NAMESPACE,
                "--show-only",
                "templates/drains.yaml",
                "--set",
                "image.repository=none,drains.enabled=true")
            .run()
            .orThrow();
    for (ObjectNode object : Yaml.parseAll(rendered)) {
      if (object.has("webhooks")) {
        object
            .withObject("/webhooks/0")
            .putObject("clientConfig")
            .put("url", "https://127.0.0.1:" + port + "/evictions");
      }
      cluster.apply(object);
    }
  }

  List<OperatorPod> pods() {
    return pods;
  }

  /** The copy that has started and holds the lease; none while the API server is away. */
  Optional<OperatorPod> leader() {
    try {
      return cluster
          .api()
          .find(LEASE, Soak.NAMESPACE, "refloat")
          .map(lease -> lease.at("/spec/holderIdentity").asText())
          .flatMap(
              holder ->
                  pods.stream()
                      .filter(pod -> pod.started() && pod.identity().equals(holder))
                      .findFirst());
    } catch (ApiException away) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    for (OperatorPod pod : pods) {
      pod.close();
    }
    prometheus.close();
  }
}
