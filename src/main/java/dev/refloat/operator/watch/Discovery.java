package dev.refloat.operator.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.core.FeatureList;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.read.KeepsRecord;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.Subject;
import dev.refloat.operator.report.Log;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Finds the work that no resource leads to: a record whose resource is gone, a closed child or a
 * held pod that has outlived its resource, and a native set that asks for recovery by a label. That
 * is why no resource needs a finalizer.
 *
 * <p>Namespaces are polled, since an installation for some of them may read each, but watch none.
 */
public final class Discovery implements ServerWatches.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final Duration POLL = Duration.ofSeconds(5);
  private static final ApiType SETS = ApiType.child(Kind.STATEFUL_SET);
  private static final ApiType DEPLOYMENTS = ApiType.child(Kind.DEPLOYMENT);
  private static final String ASKS = Keys.RECOVER + "=true";

  /** A short page, so that the size of a list does not set the size of the heap. */
  private static final int PAGE = 50;

  /**
   * Names a list request that is still to be made. A watch does not report the objects that existed
   * before it opened.
   */
  private record Search(ApiType type, String namespace, String selector) {}

  private final Api api;
  private final Watches watches;
  private final Set<String> namespaces;
  private final FeatureList features;
  private final Consumer<Subject> wake;
  private final Set<Search> searches = ConcurrentHashMap.newKeySet();
  private final Set<Subject> asking = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
  private volatile Set<String> labelledNamespaces = Set.of();
  private String lastProblem = "";

  /**
   * An empty set of namespaces stands for all. The consumer is told only of work that may have no
   * resource.
   */
  public Discovery(
      Api api,
      Watches watches,
      Set<String> namespaces,
      FeatureList features,
      Consumer<Subject> wake) {
    this.api = api;
    this.watches = watches;
    this.namespaces = namespaces;
    this.features = features;
    this.wake = wake;
  }

  public void start() {
    var unused =
        poller.scheduleWithFixedDelay(this::poll, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Whether that set has asked for recovery, by its own label or its namespace's. */
  public boolean asksForRecovery(Subject subject) {
    return asking.contains(subject);
  }

  @Override
  public void changed(ApiType type, JsonNode object, boolean deleted) {
    if (type.equals(ApiType.REVISION)
        && !deleted
        && object.at("/metadata/labels").has(Keys.RECORD)) {
      subjectOfRecord(object).ifPresent(wake);
    } else if (type.equals(SETS) || type.equals(DEPLOYMENTS)) {
      ofChild(Child.of(type.equals(SETS) ? Kind.STATEFUL_SET : Kind.DEPLOYMENT, object), deleted);
    } else if (type.equals(ApiType.POD)
        && !deleted
        && features.all(HoldsPods.class).stream()
            .anyMatch(holder -> object.at("/metadata/labels").has(holder.label()))) {
      Meta pod = Meta.of(object);
      wake.accept(new Subject(Kind.STATEFUL_SET, pod.namespace(), HoldsPods.setOf(pod)));
    }
  }

  @Override
  public void interrupted(ApiType type, String namespace, long version) {
    if (type.equals(ApiType.REVISION)) {
      searches.add(new Search(type, namespace, Keys.RECORD));
    } else if (type.equals(SETS) || type.equals(DEPLOYMENTS)) {
      searches.add(new Search(type, namespace, Keys.MANAGED + "=true"));
    }
    if (type.equals(SETS)) {
      searches.add(new Search(type, namespace, ASKS));
      features
          .all(HoldsPods.class)
          .forEach(holder -> searches.add(new Search(ApiType.POD, namespace, holder.label())));
      labelledNamespaces.forEach(labelled -> searches.add(new Search(type, labelled, "")));
    }
  }

  @Override
  public void close() {
    poller.shutdownNow();
  }

  private void ofChild(Child child, boolean deleted) {
    Meta meta = child.meta();
    Subject subject = new Subject(child.kind(), meta.namespace(), meta.name());
    String label = meta.labels().getOrDefault(Keys.RECOVER, "");
    boolean asks =
        !deleted
            && child instanceof StatefulSet
            && (label.equals("true")
                || (!label.equals("false") && labelledNamespaces.contains(meta.namespace())));
    boolean shortOfPods =
        child.count("readyReplicas") < Math.max(child.replicas(), child.count("replicas"));
    // The last pass over a set that no longer asks takes it out of the metrics.
    boolean ofLabel = asks ? shortOfPods : asking.remove(subject);
    if (asks) {
      asking.add(subject);
    }
    if (ofLabel || (!deleted && child.closed() && meta.owners().isEmpty())) {
      wake.accept(subject);
    }
  }

  private Optional<Subject> subjectOfRecord(JsonNode revision) {
    Meta meta = Meta.of(revision);
    Optional<String> ofFeature =
        features.first(KeepsRecord.class, keeper -> keeper.setOf(meta.name()));
    if (ofFeature.isPresent()) {
      return Optional.of(new Subject(Kind.STATEFUL_SET, meta.namespace(), ofFeature.get()));
    }
    try {
      RecreateRecord record = RecreateRecord.of(revision);
      return Optional.of(new Subject(record.kind(), meta.namespace(), record.childName()));
    } catch (IllegalArgumentException unreadable) {
      new Log("ControllerRevision", meta.namespace(), meta.name())
          .write(Level.WARN, String.valueOf(unreadable.getMessage()));
      return Optional.empty();
    }
  }

  private void poll() {
    try {
      for (String namespace : namespaces.isEmpty() ? Set.of("") : namespaces) {
        Stream.of(ApiType.REVISION, SETS, DEPLOYMENTS)
            .forEach(type -> watches.cover(type, namespace));
      }
      search();
      followNamespaces();
      search();
      lastProblem = "";
    } catch (RuntimeException | Error e) {
      // A scheduled executor never runs a task again once it has thrown.
      String problem = Text.line(String.valueOf(e.getMessage()));
      if (!problem.equals(lastProblem) && !poller.isShutdown()) {
        LOG.warn(
            "Cannot see all records and all that has the label {}, and will keep trying: {}",
            Keys.RECOVER,
            problem);
      }
      lastProblem = problem;
    }
  }

  private void search() {
    for (Search search : List.copyOf(searches)) {
      // Remove it before the request, so that an interruption during the request adds it again.
      searches.remove(search);
      try {
        api.paged(search.type(), search.namespace(), search.selector(), PAGE)
            .forEach(object -> changed(search.type(), object, false));
      } catch (RuntimeException e) {
        searches.add(search);
        throw e;
      }
    }
  }

  private void followNamespaces() {
    Stream<JsonNode> candidates =
        namespaces.isEmpty()
            ? api.listCached(ApiType.NAMESPACE, "", ASKS).stream()
            : namespaces.stream().flatMap(name -> api.find(ApiType.NAMESPACE, "", name).stream());
    Set<String> before = labelledNamespaces;
    Set<String> now =
        candidates
            .map(Meta::of)
            .filter(namespace -> "true".equals(namespace.labels().get(Keys.RECOVER)))
            .map(Meta::name)
            .collect(Collectors.toSet());
    labelledNamespaces = now;
    Stream.concat(before.stream(), now.stream())
        .filter(namespace -> before.contains(namespace) != now.contains(namespace))
        .forEach(namespace -> searches.add(new Search(SETS, namespace, "")));
  }
}
