package dev.refloat.operator;

import dev.refloat.api.Text;
import dev.refloat.kube.LeaseTenure;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leader election. A standby watches only the resources; a leader that loses the lease exits. */
final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  private Leadership() {}

  static LeaderElectionConfiguration election(
      Settings.Lease lease, Runnable lead, BooleanSupplier shuttingDown) {
    return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(lease.name())
        .withLeaseNamespace(lease.namespace())
        .withIdentity(lease.identity())
        .withLeaseDuration(LeaseTenure.LEASE)
        .withRenewDeadline(LeaseTenure.RENEW_DEADLINE)
        // With its jitter, a standby sees a released lease within 2.2 s.
        .withRetryPeriod(Duration.ofSeconds(1))
        .withLeaderCallbacks(
            new LeaderCallbacks(
                () -> {
                  lead.run();
                  LOG.info("{} is now the leader", lease.identity());
                },
                () -> stopLeading(lease, shuttingDown.getAsBoolean()),
                leader -> {}))
        .build();
  }

  /**
   * The SDK only logs the loss, and goes on reconciling beside the new leader. An orderly exit
   * would let passes run on, and wait for a lock that this thread may hold. A halt is safe, since
   * all progress is kept in the cluster.
   */
  private static void stopLeading(Settings.Lease lease, boolean shuttingDown) {
    if (shuttingDown) {
      LOG.info("{} is no longer the leader", lease.identity());
    } else {
      LOG.error("{} has lost the lease, and exits", lease.identity());
      Runtime.getRuntime().halt(1);
    }
  }

  /**
   * Call this once no pass is running. The SDK turns off the release that fabric8 has, so a standby
   * would wait for the lease to run out. {@code
   * OperationIT.onlyTheLeaderActsAndItHandsOverOnSigterm} fails without this method.
   */
  static void release(KubernetesClient client, Settings.Lease ours) {
    try {
      Lease lease = client.leases().inNamespace(ours.namespace()).withName(ours.name()).get();
      if (lease != null && ours.identity().equals(lease.getSpec().getHolderIdentity())) {
        lease.getSpec().setHolderIdentity(null);
        client.resource(lease).update();
        LOG.info("{} released the lease", ours.identity());
      }
    } catch (KubernetesClientException e) {
      LOG.warn("Could not release the lease, which will run out: {}", Text.line(e.toString()));
    }
  }
}
