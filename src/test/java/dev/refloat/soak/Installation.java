package dev.refloat.soak;

import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.ChartAccount;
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

  private final Cluster cluster;
  private final StandInPrometheus prometheus = new StandInPrometheus();
  private final List<OperatorPod> pods = new ArrayList<>();

  Installation(LocalCluster local, Tampering tampering, Watcher watcher, Path logs, Tally tally)
      throws IOException {
    this.cluster = local.cluster();
    String token = ChartAccount.token(cluster, Soak.NAMESPACE);
    for (String identity : List.of("refloat-a", "refloat-b")) {
      FaultyProxy proxy =
          new FaultyProxy(local, token, tampering::choose, watcher::operatorDeleted);
      Path kubeconfig = proxy.writeKubeconfig(local.file(identity));
      pods.add(new OperatorPod(identity, kubeconfig, prometheus.url(), proxy, logs, tally));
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
