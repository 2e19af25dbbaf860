package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many sets, ours or native, which are written by eight clients and followed by a watch. */
final class Fleet {
  private static final int PER_NAMESPACE = 1000;
  private static final int CLIENTS = 8;
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private final Cluster cluster;
  private final String prefix;
  private final boolean managed;
  private final int size;
  private final int replicas;
  private final Set<String> ready = ConcurrentHashMap.newKeySet();
  private int generation;

  Fleet(Cluster cluster, String prefix, boolean managed, int size, int replicas) {
    this.cluster = cluster;
    this.prefix = prefix;
    this.managed = managed;
    this.size = size;
    this.replicas = replicas;
    namespaces().forEach(cluster::createNamespace);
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
    try (Stream<String> events = watch()) {
      Thread follower = new Thread(() -> follow(events, generation));
      follower.setDaemon(true);
      follower.start();
      long start = System.nanoTime();
      inParallel(size, index -> then.accept(cluster.apply(manifests.get(index))));
      follower.join(PATIENCE.toMillis());
      if (ready.size() < size) {
        throw new AssertionError("only " + ready.size() + " of " + size + " sets became Ready");
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }

  /** Returns once the sets are gone, and what they own. */
  void delete() {
    for (String namespace : namespaces()) {
      inParallel(
          Math.min(size, PER_NAMESPACE),
          index -> cluster.delete(manifest(index, Spec.GOOD), "Background"));
      Await.until(
          "the sets to go",
          () ->
              cluster
                  .api()
                  .send(Request.get(ApiType.REVISION.in(namespace)).with("limit", "1"))
                  .path("items")
                  .isEmpty());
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
        Spec.statefulSet("set" + index)
            .replicas(replicas)
            .image(image)
            .metadata("namespace: " + namespace(index));
    Spec plain = replicas == 0 ? spec.minusClaim("data") : spec;
    return (managed ? plain : plain.asNative()).object();
  }

  /** Not an informer, whose own cost would be added to both sides of a ratio. */
  private Stream<String> watch() throws Exception {
    Config config = cluster.client().getConfiguration();
    String now =
        cluster
            .api()
            .send(Request.get(type().in("")).with("limit", "1").with("resourceVersion", "0"))
            .at("/metadata/resourceVersion")
            .asText();
    URI uri =
        URI.create(
            config.getMasterUrl().replaceAll("/$", "")
                + type().in("")
                + "?watch=true&timeoutSeconds=1800&resourceVersion="
                + now);
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .sslContext(SSLUtils.sslContext(config))
        .build()
        .send(
            HttpRequest.newBuilder(uri)
                .header("Authorization", "Bearer " + config.getAutoOAuthToken())
                .build(),
            HttpResponse.BodyHandlers.ofLines())
        .body();
  }

  private void follow(Stream<String> events, int wanted) {
    for (Iterator<String> lines = events.iterator(); ready.size() < size && lines.hasNext(); ) {
      JsonNode set = Json.parse(lines.next()).path("object");
      JsonNode status = set.path("status");
      boolean rolledOut =
          managed
              ? status.at("/conditions/0/reason").asText().equals(Reason.RolledOut.name())
              : Stream.of("replicas", "updatedReplicas", "availableReplicas")
                  .allMatch(count -> status.path(count).asInt() == replicas);
      String namespace = set.at("/metadata/namespace").asText();
      if (rolledOut
          && status.path("observedGeneration").asInt() == wanted
          && namespace.startsWith(prefix + "-")) {
        ready.add(namespace + "/" + set.at("/metadata/name").asText());
      }
    }
  }
}
