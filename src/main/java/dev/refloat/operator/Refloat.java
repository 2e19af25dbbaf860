package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.ManagedStatefulSet;
import dev.refloat.kube.Api;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.schedule.PassQueue;
import dev.refloat.operator.schedule.Priority;
import dev.refloat.operator.schedule.UnownedPasses;
import dev.refloat.operator.watch.Cache;
import dev.refloat.operator.watch.Discovery;
import dev.refloat.operator.watch.ServerWatches;
import dev.refloat.task.http.HttpProbes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.RetryInfo;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running operator. */
public final class Refloat implements AutoCloseable {
  /**
   * A first list comes in pages of this many, so that its size does not set the size of the heap.
   */
  private static final long PAGE = 50;

  /** This is well above the longest healthy pass, which patches each of 10,000 pods. */
  private static final Duration LONGEST_PASS = Duration.ofMinutes(15);

  private final Operator operator;
  private final KubernetesClient client;
  private final Settings settings;
  private final Metrics metrics;
  private final PassQueue queue;
  private final Dispatcher dispatcher = new Dispatcher(this::pass);
  private final ServerWatches watches;
  private final Cache cache;
  private final Discovery discovery;
  private final Leftovers leftovers;
  private final AutoscalerPoll autoscalers;
  private final Pass pass;
  private final LabelPass labelPass;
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
    this.queue = new PassQueue(settings.workers());
    this.watches = new ServerWatches(client, api, settings.namespaces().isEmpty());
    this.cache = new Cache(watches, Instant::now, dispatcher::wake);
    this.discovery =
        new Discovery(api, watches, settings.namespaces(), Features.ALL, dispatcher::wakeIfUnowned);
    this.leftovers = new Leftovers(api, Features.ALL, settings, dispatcher::wakeIfUnowned);
    watches.tell(cache);
    watches.tell(discovery);
    watches.tell(leftovers);
    this.pass =
        new Pass(
            api,
            Instant::now,
            metrics,
            new Calls(new HttpProbes(settings.prometheus())::ask),
            settings.copyImage(),
            cache,
            new Pass.Scheduling(
                settings.selector(), dispatcher::wake, queue::busy, dispatcher::workingSince));
    this.labelPass = new LabelPass(api, Instant::now, metrics, cache, settings.selector());
    this.autoscalers =
        new AutoscalerPoll(api, settings, dispatcher::wake, dispatcher::withoutReplicas);
    this.operator =
        new Operator(
            service -> {
              service
                  .withKubernetesClient(client)
                  .withCloseClientOnStop(false)
                  .withResourceCloner(new Uncopied())
                  .withExecutorService(queue)
                  .withMetrics(new Priorities())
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
        new WorkloadReconciler.OfStatefulSets(dispatcher, cache),
        sets -> configure(sets, "statefulsets", namespace));
    operator.register(
        new WorkloadReconciler.OfDeployments(dispatcher, cache),
        deployments -> configure(deployments, "deployments", namespace));
  }

  private <R extends CustomResource<JsonNode, JsonNode>> void configure(
      ControllerConfigurationOverrider<R> controller, String name, String namespace) {
    (namespace.isEmpty()
            ? controller.watchingAllNamespaces()
            : controller.settingNamespace(namespace))
        .withName(name + "-" + namespace)
        .withInformerListLimit(PAGE)
        .withItemStore(WatchEntry.store())
        .withReconciliationMaxInterval(null)
        .withDefaultFilters(false)
        .withOnUpdateFilter(WorkloadReconciler::worthAPass)
        // By default the SDK gives up after five retries.
        .withRetry(
            new GenericRetry()
                .withoutMaxAttempts()
                .setInitialInterval(UnownedPasses.FIRST_RETRY.toMillis())
                .setIntervalMultiplier(2)
                .setMaxInterval(UnownedPasses.LONGEST_RETRY.toMillis()));
    settings.selector().ifPresent(controller::withLabelSelector);
  }

  private Optional<Duration> pass(Subject subject) {
    Optional<Duration> next = pass.visit(subject);
    Optional<Duration> nextSweep = next.isEmpty() ? leftovers.sweep(subject) : Optional.empty();
    if (next.isEmpty() && discovery.asksForRecovery(subject)) {
      next = labelPass.run(subject);
    } else {
      labelPass.forget(subject);
    }
    if (next.isEmpty()) {
      cache.forget(subject);
    }
    return Stream.concat(next.stream(), nextSweep.stream()).min(Comparator.naturalOrder());
  }

  /** Returns once the watches on the resources are established. */
  public void start() {
    operator.start();
    if (settings.lease().isEmpty()) {
      lead();
    }
    running = true;
  }

  private void lead() {
    metrics.leading(true);
    dispatcher.lead();
    discovery.start();
    leftovers.start();
    autoscalers.start();
  }

  /** Whether the webhook is to guard that set's pods. A standby knows this too. */
  public boolean guardsDrains(Subject set) {
    return dispatcher.guardsDrains(set);
  }

  /** Pauses new passes, and then runs fewer at once, because the API server is overloaded. */
  public void slowDown(Duration pause) {
    queue.slowDown(pause);
  }

  /** Names a pass that hangs, which only a restart cures. The watches have their own check. */
  public Optional<String> whyDead() {
    return dispatcher.problem(LONGEST_PASS);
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
    discovery.close();
    leftovers.close();
    autoscalers.close();
    dispatcher.close();
    operator.stop();
    watches.close();
    settings.lease().ifPresent(lease -> Leadership.release(client, lease));
    client.close();
  }

  /** The SDK's hook for metrics is the only place where it says whose pass it is about to queue. */
  private final class Priorities implements io.javaoperatorsdk.operator.api.monitoring.Metrics {
    @Override
    public void reconciliationSubmitted(
        HasMetadata resource, @Nullable RetryInfo retry, Map<String, Object> metadata) {
      Subject subject =
          Subject.of(
              resource instanceof ManagedStatefulSet ? Kind.STATEFUL_SET : Kind.DEPLOYMENT,
              resource);
      WatchEntry entry = WatchEntry.of((CustomResource<?, ?>) resource);
      PassQueue.announce(Priority.of(entry.reason(), entry.observed(), cache.hadPass(subject)));
    }
  }

  /** No reconciler changes what it is given, and a copy would lose its {@link WatchEntry}. */
  private static final class Uncopied implements Cloner {
    @Override
    public <R extends HasMetadata> R clone(R object) {
      return object;
    }
  }
}
