package dev.refloat.kube;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Hears when the server turns the operator as a whole away, whichever of its requests that hit. */
public final class Backpressure implements Interceptor {
  private static final int MOST_SECONDS = 60;

  /** So that the lease's own retry, which comes on the second, finds the way free. */
  private static final Duration FOR_THE_LEASE = Duration.ofMillis(500);

  private volatile Consumer<Duration> listener = any -> {};

  public void listen(Consumer<Duration> newListener) {
    listener = newListener;
  }

  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    HttpRequest request = response.request();
    boolean ofLease = request.uri().getPath().contains("/apis/coordination.k8s.io/");
    Duration wait = retryAfter(response);
    // A write can get that answer from one namespace's webhook or budget, which must slow no other.
    if (!wait.isZero() && (ofLease || request.method().equals("GET"))) {
      listener.accept(ofLease ? wait.plus(FOR_THE_LEASE) : wait);
    }
    return CompletableFuture.completedFuture(false);
  }

  static Duration retryAfter(HttpResponse<?> response) {
    return response.headers("Retry-After").stream()
        .filter(seconds -> seconds.matches("[0-9]{1,9}"))
        .map(seconds -> Duration.ofSeconds(Math.min(MOST_SECONDS, Integer.parseInt(seconds))))
        .findFirst()
        .orElse(Duration.ZERO);
  }
}
