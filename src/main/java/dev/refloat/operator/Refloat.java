package dev.refloat.operator;

import dev.refloat.api.Keys;
import dev.refloat.kube.Api;
import dev.refloat.report.Metrics;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** The running operator. */
public final class Refloat implements AutoCloseable {

  /** Claims are not watched, so a hand edit of their labels is put back only this often. */
  private static final Duration RESYNC = Duration.ofMinutes(10);

  private static final Duration FIRST_RETRY = Duration.ofMillis(250);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  private final Operator operator;
  private final KubernetesClient client;
  private final Settings settings;
  private final Metrics metrics;
  private volatile boolean running;
  private volatile boolean closed;

  /**
   * Prepares the operator.
   *
   * @param client for the watches; closed with the operator
   * @param api for all else
   */
  public Refloat(KubernetesClient client, Api api, Settings settings, Metrics metrics) {
    this.client = client;
    this.settings = settings;
    this.metrics = metrics;
    this.operator =
        new Operator(
            service -> {
              service
                  .withKubernetesClient(client)
                  .withCloseClientOnStop(false)
                  .withConcurrentReconciliationThreads(settings.workers())
                  .withReconciliationTerminationTimeout(Duration.ofSeconds(2));
              settings
                  .lease()
                  .ifPresent(
                      lease ->
                          service.withLeaderElectionConfiguration(
                              Leadership.election(lease, metrics, () -> closed)));
            });
    Pass pass = new Pass(api, Instant::now, metrics);
    operator.register(new WorkloadReconciler.OfStatefulSets(pass), this::configureWorkloads);
    operator.register(new WorkloadReconciler.OfDeployments(pass), this::configureWorkloads);
    operator.register(
        new RecordReconciler(pass), records -> configure(records).withLabelSelector(Keys.RECORD));
  }

  private <R extends HasMetadata> void configureWorkloads(
      ControllerConfigurationOverrider<R> controller) {
    configure(controller)
        .withDefaultFilters(false)
        .withOnUpdateFilter(WorkloadReconciler::worthAPass);
  }

  private <R extends HasMetadata> ControllerConfigurationOverrider<R> configure(
      ControllerConfigurationOverrider<R> controller) {
    Set<String> namespaces = settings.namespaces();
    return (namespaces.isEmpty()
            ? controller.watchingAllNamespaces()
            : controller.settingNamespaces(namespaces))
        .withReconciliationMaxInterval(RESYNC)
        .withRetry(
            new GenericRetry()
                .withoutMaxAttempts()
                .setInitialInterval(FIRST_RETRY)
                .setMaxInterval(LONGEST_RETRY));
  }

  /** Returns once the watches are established. */
  public void start() {
    metrics.leading(settings.lease().isEmpty());
    operator.start();
    running = true;
  }

  /** A standby is ready too: it can take over at once. */
  public Optional<String> whyUnready() {
    return running && operator.getRuntimeInfo().allEventSourcesAreHealthy()
        ? Optional.empty()
        : Optional.of("the watches are not established");
  }

  @Override
  public void close() {
    closed = true;
    running = false;
    operator.stop();
    settings.lease().ifPresent(lease -> Leadership.release(client, lease));
    client.close();
  }
}
