package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.FeatureList;
import dev.refloat.core.read.LeavesObjects;
import dev.refloat.core.read.Observer;
import dev.refloat.core.read.Rights;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.execute.ActionExecutor;
import dev.refloat.operator.watch.ServerWatches;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the ownerless objects that a feature made for a resource which is gone, once nothing
 * needs them. It remembers only the names of the workloads that have some.
 */
final class Leftovers implements ServerWatches.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
  private static final Duration RETRY = Duration.ofSeconds(5);

  /**
   * The garbage collector takes a workload's pods in seconds, but a released one lives for months.
   */
  private static final Duration FIRST_DELAY = Duration.ofMillis(500);

  private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);

  /** An object may have a MiB. */
  private static final int PAGE = 10;

  private final Api server;
  private final FeatureList features;
  private final Settings settings;
  private final Consumer<Subject> wake;

  /** By each workload that may have such objects, the last delay between two sweeps. */
  private final Map<Subject, Duration> delays = new ConcurrentHashMap<>();

  private final Set<String> toSearch = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService searcher = Executors.newSingleThreadScheduledExecutor();

  /** The consumer is told of workloads that may have no resource. */
  Leftovers(Api server, FeatureList features, Settings settings, Consumer<Subject> wake) {
    this.server = server;
    this.features = features;
    this.settings = settings;
    this.wake = wake;
  }

  /** A resource may have been deleted while the operator was down. */
  void start() {
    toSearch.addAll(settings.namespaces().isEmpty() ? Set.of("") : settings.namespaces());
    var unused =
        searcher.scheduleWithFixedDelay(this::search, 0, RETRY.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void changed(ApiType type, JsonNode object, boolean deleted) {
    for (LeavesObjects feature : features.all(LeavesObjects.class)) {
      if (feature.type().equals(type) && object.at("/metadata/labels").has(feature.label())) {
        Meta meta = Meta.of(object);
        feature
            .makerOf(meta)
            .map(maker -> new Subject(maker.kind(), meta.namespace(), maker.name()))
            .ifPresent(
                subject -> {
                  delays.put(subject, FIRST_DELAY);
                  wake.accept(subject);
                });
      }
    }
  }

  @Override
  public void interrupted(ApiType type, String namespace, long version) {
    if (features.all(LeavesObjects.class).stream()
        .anyMatch(feature -> feature.type().equals(type))) {
      toSearch.add(namespace);
    }
  }

  /**
   * For a workload with no resource of this shard. Returns when to look again, if anything is left.
   */
  Optional<Duration> sweep(Subject subject) {
    // If there is a resource, another shard looks after it for now.
    if (!delays.containsKey(subject)
        || new Observer(server, features)
            .workload(subject.kind(), subject.namespace(), subject.name())
            .isPresent()) {
      return Optional.empty();
    }
    if (!Rights.ifAllowed(() -> deleteUnused(subject)).orElse(false)) {
      delays.remove(subject);
      return Optional.empty();
    }
    return Optional.of(
        delays.merge(
            subject,
            FIRST_DELAY,
            (last, first) -> Collections.min(List.of(last.multipliedBy(2), LONGEST_DELAY))));
  }

  /** Returns whether any object is left. */
  private boolean deleteUnused(Subject subject) {
    boolean anyLeft = false;
    ActionExecutor executor = new ActionExecutor(server, subject.kind(), subject.namespace());
    for (LeavesObjects feature : features.all(LeavesObjects.class)) {
      LeavesObjects.Left left =
          feature.left(
              server, subject.namespace(), new LeavesObjects.Maker(subject.kind(), subject.name()));
      left.unused()
          .forEach(object -> executor.perform(new Action.Delete(feature.type(), object, false)));
      anyLeft |= left.othersInUse();
    }
    return anyLeft;
  }

  private void search() {
    for (String namespace : List.copyOf(toSearch)) {
      toSearch.remove(namespace);
      try {
        features.all(LeavesObjects.class).forEach(feature -> search(feature, namespace));
      } catch (RuntimeException e) {
        // A scheduled executor never runs a task again once it has thrown.
        LOG.debug("Cannot list what deleted resources have left, and will keep trying", e);
        toSearch.add(namespace);
      }
    }
  }

  /**
   * The right is optional. Once it is granted, the first watch on that kind brings another search.
   */
  private void search(LeavesObjects feature, String namespace) {
    if (new MissingRights(server, settings).mayList(feature.type(), namespace)) {
      server
          .paged(feature.type(), namespace, feature.label(), PAGE)
          .forEach(object -> changed(feature.type(), object, false));
    }
  }

  @Override
  public void close() {
    searcher.shutdownNow();
  }
}
