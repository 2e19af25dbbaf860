package dev.refloat.operator.polling;

import dev.refloat.api.Kind;
import dev.refloat.core.Action;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Settings;
import dev.refloat.operator.Subject;
import dev.refloat.operator.Workers;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Among many rollouts, tells which to look at first: those whose pods have warning Events. They are
 * watched only while a look would else come late, nothing of them is kept, and no decision rests on
 * them.
 */
public final class WarningEvents implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarningEvents.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration LATE = Duration.ofSeconds(1);

  /** A new watch replaces one that may have stalled, with no need to tell. */
  private static final Duration RENEWAL = Duration.ofSeconds(30);

  /** A canary's pod has three parts after its workload's name. */
  private static final int MOST_SUFFIXES = 3;

  private final KubernetesClient client;
  private final Api api;
  private final Set<String> namespaces;
  private final Workers workers;
  private final List<Watch> watches = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private Instant renewAt = Instant.MIN;

  public WarningEvents(KubernetesClient client, Api api, Settings settings, Workers workers) {
    this.client = client;
    this.api = api;
    this.namespaces = settings.namespaces().isEmpty() ? Set.of("") : settings.namespaces();
    this.workers = workers;
  }

  public void start() {
    var unused =
        poller.scheduleWithFixedDelay(this::follow, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void follow() {
    if (Instant.now().isBefore(renewAt)) {
      return;
    }
    List<Watch> old = List.copyOf(watches);
    if (workers.roundOfProgress().compareTo(LATE) > 0) {
      renewAt = Instant.now().plus(RENEWAL);
      namespaces.forEach(this::open);
    }
    stop(poller.isShutdown() ? List.copyOf(watches) : old);
  }

  private void open(String namespace) {
    try {
      watches.add(watch(namespace));
    } catch (RuntimeException e) {
      // An executor runs a task that has thrown no more.
      LOG.debug("Cannot watch Events, and will keep trying", e);
    }
  }

  private Watch watch(String namespace) {
    // Without a version the server would first send all that it has.
    String version =
        api.send(Request.get(ApiType.EVENT.in(namespace)).with("limit", "1"))
            .at("/metadata/resourceVersion")
            .asText();
    ListOptions warnings = new ListOptionsBuilder().withResourceVersion(version).build();
    var events = client.v1().events();
    return (namespace.isEmpty() ? events.inAnyNamespace() : events.inNamespace(namespace))
        .withField("type", "Warning")
        // Nearly every pod that starts fails a probe at first.
        .withoutField("reason", "Unhealthy")
        .watch(
            warnings,
            new Watcher<Event>() {
              @Override
              public void eventReceived(Action action, Event event) {
                if (action == Action.ADDED || action == Action.MODIFIED) {
                  subjectsOf(event.getInvolvedObject()).forEach(workers::warned);
                }
              }

              @Override
              public void onClose(WatcherException cause) {
                LOG.debug("The watch on Events has ended: {}", cause.getMessage());
              }
            });
  }

  /** By names alone. A wrong guess costs one look. */
  static List<Subject> subjectsOf(ObjectReference object) {
    if (object.getName() == null
        || !Arrays.asList("Pod", "ReplicaSet", "StatefulSet").contains(object.getKind())) {
      return List.of();
    }
    return Stream.iterate(object.getName(), name -> name.replaceFirst("-[^-]*$", ""))
        .limit(MOST_SUFFIXES + 1)
        .distinct()
        .flatMap(
            name ->
                Stream.of(Kind.values())
                    .map(kind -> new Subject(kind, object.getNamespace(), name)))
        .toList();
  }

  private void stop(List<Watch> ended) {
    ended.forEach(Watch::close);
    watches.removeAll(ended);
  }

  @Override
  public void close() {
    poller.shutdownNow();
    stop(List.copyOf(watches));
  }
}
