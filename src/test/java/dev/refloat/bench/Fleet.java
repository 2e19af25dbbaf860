package dev.refloat.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many sets, ours or native, which are written by eight clients and followed by a watch. */
final class Fleet {
  private static final int PER_NAMESPACE = 1000;
  static final int CLIENTS = 8;
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private final Cluster cluster;
  private final String prefix;
  private final boolean managed;
  private final int size;
  private final int replicas;
  private final Set<String> ready = ConcurrentHashMap.newKeySet();
  private int generation;
  private UnaryOperator<Spec> more = spec -> spec;

  Fleet(Cluster cluster, String prefix, boolean managed, int size, int replicas) {
    this.cluster = cluster;
    this.prefix = prefix;
    this.managed = managed;
    this.size = size;
    this.replicas = replicas;
    namespaces().forEach(cluster::createNamespace);
  }

  Fleet with(UnaryOperator<Spec> change) {
    more = change;
    return this;
  }

  /** All its manifests, as one stream of JSON. */
  String manifests(String image) {
    return IntStream.range(0, size)
        .mapToObj(index -> manifest(index, image).toString())
        .collect(joining("\n"));
  }

  List<String> namespaces() {
    return IntStream.range(0, size).mapToObj(this::namespace).distinct().toList();
  }

  private String namespace(int index) {
    return prefix + "-" + index / PER_NAMESPACE;
  }

  private ApiType type() {
    return managed ? ApiType.resource(Kind.STATEFUL_SET) : ApiType.child(Kind.STATEFUL_SET);
  }

  int readyCount() {
    return ready.size();
  }

  /** Creates them, or rolls them to a new image. Returns the seconds until all are Ready. */
  double apply(String image) throws Exception {
    return apply(image, applied -> {});
  }

  double apply(String image, Consumer<JsonNode> then) throws Exception {
    generation++;
    ready.clear();
    List<JsonNode> manifests =
        IntStream.range(0, size).mapToObj(index -> manifest(index, image)).toList();
    CountDownLatch unready = new CountDownLatch(size);
    try (Watch unused = new Watch(cluster, type(), set -> follow(set, unready))) {
      long start = System.nanoTime();
      inParallel(size, index -> then.accept(cluster.apply(manifests.get(index))));
      if (!unready.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new AssertionError("only " + ready.size() + " of " + size + " sets became Ready");
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }

  static void inParallel(int count, IntConsumer task) {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      IntStream.range(0, count)
          .mapToObj(index -> CompletableFuture.runAsync(() -> task.accept(index), clients))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      clients.shutdownNow();
    }
  }

  private JsonNode manifest(int index, String image) {
    Spec spec =
        more.apply(Spec.statefulSet("set" + index))
            .replicas(replicas)
            .image(image)
            .metadata("namespace: " + namespace(index));
    Spec plain = replicas == 0 ? spec.minusClaim("data") : spec;
    return (managed ? plain : plain.asNative()).object();
  }

  private void follow(JsonNode set, CountDownLatch unready) {
    boolean rolledOut =
        managed
            ? set.at("/status/conditions/0/reason").asText().equals(Reason.RolledOut.name())
            : countsAllUpdated(set);
    String namespace = set.at("/metadata/namespace").asText();
    if (rolledOut
        && set.at("/status/observedGeneration").asInt() == generation
        && namespace.startsWith(prefix + "-")
        && ready.add(namespace + "/" + set.at("/metadata/name").asText())) {
      unready.countDown();
    }
  }

  static boolean countsAllUpdated(JsonNode nativeSet) {
    return Stream.of("replicas", "updatedReplicas", "availableReplicas")
        .allMatch(
            count ->
                nativeSet.path("status").path(count).asInt()
                    == nativeSet.at("/spec/replicas").asInt());
  }
}
