package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Hands on each change to objects of a type, from now on. Not an informer, whose own cost would be
 * added to both sides of a ratio.
 */
final class Watch implements AutoCloseable {
  private final Stream<String> events;
  private volatile boolean closed;

  Watch(Cluster cluster, ApiType type, Consumer<JsonNode> follower) throws Exception {
    Config config = cluster.client().getConfiguration();
    String now =
        cluster
            .api()
            .send(Request.get(type.in("")).with("limit", "1").with("resourceVersion", "0"))
            .at("/metadata/resourceVersion")
            .asText();
    URI uri =
        URI.create(
            config.getMasterUrl().replaceAll("/$", "")
                + type.in("")
                + "?watch=true&timeoutSeconds=1800&resourceVersion="
                + now);
    events =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(SSLUtils.sslContext(config))
            .build()
            .send(
                HttpRequest.newBuilder(uri)
                    .header("Authorization", "Bearer " + config.getAutoOAuthToken())
                    .build(),
                HttpResponse.BodyHandlers.ofLines())
            .body();
    Thread waiting = Thread.currentThread();
    Thread reader = new Thread(() -> follow(follower, waiting));
    reader.setDaemon(true);
    reader.start();
  }

  private void follow(Consumer<JsonNode> follower, Thread waiting) {
    try {
      events.forEach(line -> follower.accept(Json.parse(line).path("object")));
    } catch (UncheckedIOException e) {
      if (!closed) {
        throw e;
      }
    } finally {
      if (!closed) {
        System.err.println("benchmark: a watch ended early");
        waiting.interrupt();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    events.close();
  }
}
