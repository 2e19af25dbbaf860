package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.WatchPulse;
import dev.refloat.operator.polling.Lane;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the native sets that ask for recovery by their label or their namespace's, and no others.
 *
 * <p>Namespaces are polled: an installation for some of them may read each, but watch none.
 */
final class LabelledSets implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LabelledSets.class);
  private static final Duration POLL = Duration.ofSeconds(5);
  private static final String ASKS = Keys.RECOVER + "=true";
  private static final String SILENT = Keys.RECOVER + " notin (false,true)";

  /** An empty namespace stands for all. */
  private record Scope(String namespace, String selector) {}

  private final KubernetesClient client;
  private final Api api;
  private final Settings settings;
  private final Workers workers;
  private final WatchPulse pulse;
  private final Map<Scope, SharedIndexInformer<WatchEntry.StatefulSet>> watches =
      new ConcurrentHashMap<>();
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private String lastProblem = "";

  LabelledSets(
      KubernetesClient client, Api api, Settings settings, Workers workers, WatchPulse pulse) {
    this.client = client;
    this.api = api;
    this.settings = settings;
    this.workers = workers;
    this.pulse = pulse;
  }

  void start() {
    var unused =
        poller.scheduleWithFixedDelay(this::follow, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  boolean has(Subject subject) {
    return subject.kind() == Kind.STATEFUL_SET
        && watches.values().stream()
            .anyMatch(
                watch ->
                    watch.getStore().getByKey(subject.namespace() + "/" + subject.name()) != null);
  }

  private void follow() {
    try {
      (settings.namespaces().isEmpty() ? Set.of("") : settings.namespaces())
          .forEach(namespace -> watch(new Scope(namespace, ASKS)));
      Set<String> labelled = labelledNamespaces();
      List.copyOf(watches.keySet()).stream()
          .filter(scope -> scope.selector().equals(SILENT) && !labelled.contains(scope.namespace()))
          .forEach(this::stop);
      labelled.forEach(namespace -> watch(new Scope(namespace, SILENT)));
      lastProblem = "";
    } catch (RuntimeException | Error e) {
      // An executor runs a task that has thrown no more.
      String problem = Text.line(String.valueOf(e.getMessage()));
      if (!problem.equals(lastProblem) && !poller.isShutdown()) {
        LOG.warn(
            "Cannot see all that has the label {}, and will keep trying: {}",
            Keys.RECOVER,
            problem);
      }
      lastProblem = problem;
    }
  }

  private Set<String> labelledNamespaces() {
    Stream<JsonNode> candidates =
        settings.namespaces().isEmpty()
            ? api.listCached(ApiType.NAMESPACE, "", ASKS).stream()
            : settings.namespaces().stream()
                .flatMap(name -> api.find(ApiType.NAMESPACE, "", name).stream());
    return candidates
        .map(Meta::of)
        .filter(namespace -> "true".equals(namespace.labels().get(Keys.RECOVER)))
        .map(Meta::name)
        .collect(Collectors.toSet());
  }

  private void watch(Scope scope) {
    SharedIndexInformer<WatchEntry.StatefulSet> known = watches.get(scope);
    if (known != null) {
      if (!known.stopped().toCompletableFuture().isDone()) {
        return;
      }
      LOG.warn("A watch for the label {} has ended, and is started again", Keys.RECOVER);
      stop(scope);
    }
    var sets = client.resources(WatchEntry.StatefulSet.class);
    Informable<WatchEntry.StatefulSet> selected =
        (scope.namespace().isEmpty() ? sets.inAnyNamespace() : sets.inNamespace(scope.namespace()))
            .withLabelSelector(selector(scope));
    SharedIndexInformer<WatchEntry.StatefulSet> watch =
        selected.withLimit(Refloat.PAGE).runnableInformer(0).itemStore(WatchEntry.store());
    watches.put(scope, watch.addEventHandler(new Handler()));
    try {
      watch.run();
    } catch (RuntimeException e) {
      stop(scope);
      throw e;
    }
  }

  private String selector(Scope scope) {
    return scope.selector() + settings.selector().map(shard -> "," + shard).orElse("");
  }

  private void stop(Scope scope) {
    SharedIndexInformer<WatchEntry.StatefulSet> watch = watches.remove(scope);
    if (watch != null) {
      // Their last pass takes them out of the metrics.
      watch
          .getStore()
          .list()
          .forEach(set -> workers.add(Subject.of(Kind.STATEFUL_SET, set), NextPass.now(Lane.BULK)));
      watch.close();
    }
    pulse.ended(ApiType.child(Kind.STATEFUL_SET).in(scope.namespace()), selector(scope));
  }

  @Override
  public void close() {
    poller.shutdownNow();
    List.copyOf(watches.keySet()).forEach(this::stop);
  }

  private final class Handler implements ResourceEventHandler<WatchEntry.StatefulSet> {
    @Override
    public void onAdd(WatchEntry.StatefulSet set) {
      visit(set, Lane.BULK);
    }

    @Override
    public void onUpdate(WatchEntry.StatefulSet before, WatchEntry.StatefulSet after) {
      WatchEntry last = WatchEntry.of(before);
      boolean edited = !last.observed() || last.inputs() != WatchEntry.of(after).inputs();
      visit(after, edited ? Lane.URGENT : Lane.PROGRESS);
    }

    @Override
    public void onDelete(WatchEntry.StatefulSet set, boolean finalStateUnknown) {
      workers.add(Subject.of(Kind.STATEFUL_SET, set), NextPass.now(Lane.BULK));
    }

    private void visit(WatchEntry.StatefulSet set, Lane lane) {
      if (WatchEntry.of(set).shortOfPods()) {
        workers.add(Subject.of(Kind.STATEFUL_SET, set), NextPass.now(lane));
      }
    }
  }
}
