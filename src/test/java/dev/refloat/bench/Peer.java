package dev.refloat.bench;

import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.Spec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Grafana's rollout-operator, which also takes each pod of a StatefulSet itself. Its rate limit is
 * lifted.
 */
final class Peer implements AutoCloseable {
  private final Daemon daemon;

  /**
   * A checkout of it in which the program {@code rollout-operator} was built; empty if none was
   * given.
   */
  static Optional<Path> checkout() {
    return Optional.ofNullable(System.getenv("ROLLOUT_OPERATOR")).map(Path::of);
  }

  Peer(Rig rig, Path checkout, String namespace) throws IOException {
    rig.cluster
        .kubectl("apply", "-f", checkout.resolve("operations/rollout-operator/crds").toString())
        .run()
        .orThrow();
    this.daemon =
        rig.local.background(
            "peer",
            Command.of(
                checkout.resolve("rollout-operator").toString(),
                "-kubernetes.client-qps=0",
                "-reconcile.interval=100ms",
                "-log.level=warn",
                "-kubernetes.api-url=" + rig.cluster.client().getMasterUrl(),
                "-kubernetes.config-file=" + rig.cluster.kubeconfig(),
                "-kubernetes.namespace=" + namespace,
                "-server.port=" + LocalCluster.freePorts(1).get(0)));
  }

  /** It finds a set's pods by their label name, and rolls the sets of one group in turn. */
  static Spec manages(Spec set) {
    return set.spec("updateStrategy: {type: OnDelete}")
        .metadata("labels: {rollout-group: %s}".formatted(set.name()))
        .at(
            "/spec/template/metadata",
            "labels: {name: %1$s, rollout-group: %1$s}".formatted(set.name()));
  }

  double peakMebibytes() throws IOException {
    return Image.peakMebibytes(daemon);
  }

  @Override
  public void close() {
    daemon.terminate();
    daemon.close();
  }
}
