package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** A minimal controller: hands each changed object, in its latest version, to one function. */
final class StandIn<T extends HasMetadata> implements ResourceEventHandler<T>, AutoCloseable {
  // With one worker, a test that starts many pods keeps those of all other tests waiting.
  private final List<ScheduledExecutorService> workers =
      Stream.generate(Executors::newSingleThreadScheduledExecutor).limit(8).toList();
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();
  private final SharedIndexInformer<T> informer;
  private final Function<JsonNode, Optional<Duration>> tend;

  /** The function returns when it wants to see the object again. */
  StandIn(SharedIndexInformer<T> informer, Function<JsonNode, Optional<Duration>> tend) {
    this.tend = tend;
    this.informer = informer;
    informer.addEventHandler(this);
  }

  @Override
  public void onAdd(T object) {
    visit(Cache.metaNamespaceKeyFunc(object), Duration.ZERO);
  }

  @Override
  public void onUpdate(T before, T after) {
    onAdd(after);
  }

  @Override
  public void onDelete(T object, boolean finalStateUnknown) {}

  private void visit(String key, Duration delay) {
    ScheduledExecutorService worker = workers.get(Math.floorMod(key.hashCode(), workers.size()));
    if (!worker.isShutdown() && (!delay.isZero() || waiting.add(key))) {
      var unused = worker.schedule(() -> tend(key), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void tend(String key) {
    waiting.remove(key);
    try {
      Optional.ofNullable(informer.getStore().getByKey(key))
          .flatMap(object -> tend.apply(Json.tree(object)))
          .ifPresent(delay -> visit(key, delay));
    } catch (ApiException outdated) {
      visit(key, Duration.ofMillis(200));
    } catch (RuntimeException e) {
      System.err.println("The stand-in failed on " + key + ": " + e);
    }
  }

  @Override
  public void close() {
    informer.removeEventHandler(this);
    workers.forEach(ScheduledExecutorService::shutdownNow);
  }
}
