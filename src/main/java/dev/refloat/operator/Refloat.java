package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.kube.Api;
import dev.refloat.kube.WatchPulse;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.polling.Lane;
import dev.refloat.operator.polling.WarningEvents;
import dev.refloat.operator.report.Metrics;
import dev.refloat.task.http.HttpProbes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;

/** The running operator. */
public final class Refloat implements AutoCloseable {
  /**
   * A first list comes in pages of this many, so that its size does not set the size of the heap.
   */
  static final long PAGE = 50;

  /** Well above the longest that works: a patch of each of 10,000 pods. */
  private static final Duration LONGEST_PASS = Duration.ofMinutes(15);

  private static final Duration RECORD_RESYNC = Duration.ofMinutes(1);

  private final Operator operator;
  private final KubernetesClient client;
  private final Settings settings;
  private final Metrics metrics;
  private final Workers workers = new Workers();
  private final LabelledSets labelled;
  private final WarningEvents warnings;
  private final Dispatcher dispatcher;
  private final AutoscalerPoll autoscalers;
  private volatile boolean running;
  private volatile boolean closed;

  /** For a client whose watches nobody checks. */
  public Refloat(KubernetesClient client, Api api, Settings settings, Metrics metrics) {
    this(client, api, settings, metrics, new WatchPulse(Duration.ZERO, Instant::now));
  }

  /**
   * Prepares the operator.
   *
   * @param client for the watches; closed with the operator
   * @param api for all else
   * @param pulse the one that checks the client's watches
   */
  public Refloat(
      KubernetesClient client, Api api, Settings settings, Metrics metrics, WatchPulse pulse) {
    this.client = client;
    this.settings = settings;
    this.metrics = metrics;
    this.labelled = new LabelledSets(client, api, settings, workers, pulse);
    this.warnings = new WarningEvents(client, api, settings, workers);
    this.dispatcher =
        new Dispatcher(
            workers,
            new Pass(
                api,
                Instant::now,
                metrics,
                settings.selector(),
                new Calls(new HttpProbes(settings.prometheus())::ask),
                settings.copyImage(),
                subject -> workers.add(subject, NextPass.now(Lane.URGENT))),
            new LabelPass(api, Instant::now, metrics),
            labelled::has);
    this.autoscalers = new AutoscalerPoll(api, settings, workers, dispatcher::withoutReplicas);
    WatchEntry.register(client);
    this.operator =
        new Operator(
            service -> {
              // A reconciler only puts its workload on the agenda, so one thread serves all.
              service
                  .withKubernetesClient(client)
                  .withCloseClientOnStop(false)
                  .withResourceCloner(new Uncopied())
                  .withExecutorService(Executors.newSingleThreadExecutor())
                  .withReconciliationTerminationTimeout(Duration.ofSeconds(2));
              settings
                  .lease()
                  .ifPresent(
                      lease ->
                          service.withLeaderElectionConfiguration(
                              Leadership.election(lease, this::lead, () -> closed)));
            });
    (settings.namespaces().isEmpty() ? Set.of("") : settings.namespaces()).forEach(this::register);
  }

  /**
   * Each namespace gets controllers of its own; an empty one stands for all. The SDK gives all
   * watches of a controller one store, in which each first list would drop the other namespaces'
   * objects.
   */
  private void register(String namespace) {
    operator.register(
        new WorkloadReconciler.OfStatefulSets(dispatcher),
        sets -> configureWorkloads(configure(sets, "statefulsets", namespace)));
    operator.register(
        new WorkloadReconciler.OfDeployments(dispatcher),
        deployments -> configureWorkloads(configure(deployments, "deployments", namespace)));
    operator.register(
        new RecordReconciler(workers),
        records ->
            configure(records, "records", namespace)
                .withLabelSelector(Keys.RECORD)
                .withItemStore(RecordReconciler.store())
                .withReconciliationMaxInterval(RECORD_RESYNC));
  }

  private <R extends CustomResource<JsonNode, JsonNode>> void configureWorkloads(
      ControllerConfigurationOverrider<R> controller) {
    controller
        .withItemStore(WatchEntry.store())
        .withReconciliationMaxInterval(null)
        .withDefaultFilters(false)
        .withOnUpdateFilter(WorkloadReconciler::worthAPass);
    settings.selector().ifPresent(controller::withLabelSelector);
  }

  private static <R extends HasMetadata> ControllerConfigurationOverrider<R> configure(
      ControllerConfigurationOverrider<R> controller, String name, String namespace) {
    return (namespace.isEmpty()
            ? controller.watchingAllNamespaces()
            : controller.settingNamespace(namespace))
        .withName(name + "-" + namespace)
        .withInformerListLimit(PAGE);
  }

  /** Returns once the watches are established. */
  public void start() {
    operator.start();
    if (settings.lease().isEmpty()) {
      lead();
    }
    running = true;
  }

  private void lead() {
    metrics.leading(true);
    workers.start(settings.workers(), dispatcher::visit);
    labelled.start();
    warnings.start();
    autoscalers.start();
  }

  /** For when the server has too much to do. */
  public void slowDown(Duration pause) {
    workers.slowDown(pause);
  }

  /** What only a restart cures. The watches have their own check. */
  public Optional<String> whyDead() {
    return workers.problem(LONGEST_PASS);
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
    workers.close();
    labelled.close();
    warnings.close();
    autoscalers.close();
    operator.stop();
    settings.lease().ifPresent(lease -> Leadership.release(client, lease));
    client.close();
  }

  /** No reconciler changes what it is given, and a copy would lose its {@link WatchEntry}. */
  private static final class Uncopied implements Cloner {
    @Override
    public <R extends HasMetadata> R clone(R object) {
      return object;
    }
  }
}
