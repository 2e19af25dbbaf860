package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.Subject;
import dev.refloat.operator.watch.Cache;
import dev.refloat.operator.watch.FreshReads;
import dev.refloat.operator.watch.WatchedKinds;
import dev.refloat.operator.watch.Watches;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;

/**
 * The watches on the model's API server. Each kind has a stream of its own, which can fall behind
 * and break.
 */
public final class ModelWatches implements Watches {
  private record Change(JsonNode object, boolean deleted) {}

  private final Store store;
  private final Map<ApiType, Queue<Change>> streams = new LinkedHashMap<>();
  private final Set<ApiType> stalled = new HashSet<>();
  private Optional<Random> lag = Optional.empty();
  private Cache cache;

  /** How often the operator was woken. */
  public int wakeUps;

  /** The names of the workloads that were woken. */
  public final Set<String> woken = new HashSet<>();

  ModelWatches(Store store) {
    this.store = store;
    restart();
    store.watcher = this::enqueue;
  }

  /** As for a new operator. */
  public void restart() {
    streams.clear();
    cache =
        new Cache(
            this,
            () -> store.now,
            subject -> {
              wakeUps++;
              woken.add(subject.name());
            });
  }

  Cache cache() {
    return cache;
  }

  @Override
  public boolean cover(ApiType type, String namespace) {
    streams.computeIfAbsent(type, any -> new ArrayDeque<>());
    return true;
  }

  /** From now on each stream stalls, goes on and breaks by chance. */
  public void lagByChance(long seed) {
    lag = Optional.of(new Random(seed));
  }

  /** Nothing more is heard of that kind. */
  public void stall(ApiType type) {
    deliver();
    stalled.add(type);
  }

  /** Nothing more is heard of any kind that is watched by now. */
  public void stallAll() {
    deliver();
    stalled.addAll(streams.keySet());
  }

  /** Has the cache read the StatefulSet's resource, as a pass does first. */
  public void readResource() {
    deliver();
    cache
        .view(store, new Subject(Kind.STATEFUL_SET, Store.NAMESPACE, "db"), FreshReads.NONE)
        .find(Store.RESOURCE, Store.NAMESPACE, "db");
  }

  /** Every stream catches up, and may then lag again. */
  void catchUp() {
    Optional<Random> chance = lag;
    heal();
    lag = chance;
  }

  /** Every stream catches up, and stays so. */
  public void heal() {
    lag = Optional.empty();
    stalled.clear();
    deliver();
  }

  /** Whether the cache has heard of all that there is. */
  boolean caughtUp() {
    return streams.values().stream().allMatch(Queue::isEmpty);
  }

  void deliver() {
    store.announceNodes();
    store.namespace();
    streams.forEach(
        (type, stream) -> {
          lag.ifPresent(chance -> befall(type, stream, chance));
          // A stream that lags by chance gives only a part of what it has.
          int count =
              stalled.contains(type)
                  ? 0
                  : lag.map(
                          chance ->
                              chance.nextInt(3) == 0
                                  ? chance.nextInt(stream.size() + 1)
                                  : stream.size())
                      .orElse(stream.size());
          for (int told = 0; told < count; told++) {
            tell(type, stream.remove());
          }
        });
  }

  private void befall(ApiType type, Queue<Change> stream, Random chance) {
    int dice = chance.nextInt(300);
    if (dice < 8) {
      stalled.add(type);
    } else if (dice < 22) {
      stalled.remove(type);
    } else if (dice == 22) {
      // What it had not told is lost.
      stream.clear();
      cache.interrupted(type, "", 0);
    }
  }

  private void tell(ApiType type, Change change) {
    cache.changed(type, change.object(), change.deleted());
    if (!WatchedKinds.isResource(type)) {
      return;
    }
    Subject subject =
        new Subject(
            type.equals(Store.RESOURCE) ? Kind.STATEFUL_SET : Kind.DEPLOYMENT,
            Store.NAMESPACE,
            Fields.name(change.object()));
    if (change.deleted()) {
      cache.removed(subject);
    } else {
      cache.touched(subject, change.object().at("/metadata/resourceVersion").asLong());
    }
  }

  private void enqueue(String path, JsonNode object, boolean deleted) {
    streams.forEach(
        (type, stream) -> {
          if (path.startsWith(
              type.in(
                      List.of(ApiType.NODE, ApiType.NAMESPACE).contains(type)
                          ? ""
                          : Store.NAMESPACE)
                  + "/")) {
            stream.add(new Change(object, deleted));
          }
        });
  }
}
