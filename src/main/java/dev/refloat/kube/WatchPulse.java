package dev.refloat.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notices a dead watch. A stalled connection looks like a quiet cluster, so the server is asked to
 * end each watch after a short time: a living one then reconnects, and a dead one does not.
 *
 * <p>A watch that keeps trying while the server is down counts as living, since no restart helps.
 */
public final class WatchPulse implements Interceptor {
  private static final int MISSED_BEATS = 3;
  private static final Pattern SELECTOR = Pattern.compile("labelSelector=([^&]*)");

  private final Duration beat;
  private final Supplier<Instant> clock;
  private final Map<String, Instant> lastBeats = new ConcurrentHashMap<>();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  public WatchPulse(Duration beat, Supplier<Instant> clock) {
    this.beat = beat;
    this.clock = clock;
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    URI uri = request.uri();
    if (isWatch(uri)) {
      builder.uri(
          URI.create(
              uri.toString()
                  .replaceFirst("timeoutSeconds=[0-9]+", "timeoutSeconds=" + beat.toSeconds())));
      if (!refused.remove(name(uri))) {
        lastBeats.put(name(uri), clock.get());
      }
    }
  }

  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    URI uri = response.request().uri();
    if (isWatch(uri) && Set.of(401, 403, 404).contains(response.code())) {
      refused.add(name(uri));
    }
    return CompletableFuture.completedFuture(false);
  }

  /** Names a dead watch, if there is one. */
  public Optional<String> problem() {
    Instant overdue = clock.get().minus(beat.multipliedBy(MISSED_BEATS));
    return lastBeats.entrySet().stream()
        .filter(watch -> watch.getValue().isBefore(overdue))
        .findFirst()
        .map(
            watch -> "the watch on " + watch.getKey() + " has been dead since " + watch.getValue());
  }

  /** Two watches may share a path, and a living one must not hide a dead one. */
  private static String name(URI watch) {
    Matcher selector = SELECTOR.matcher(watch.getRawQuery());
    return name(
        watch.getPath(), selector.find() ? URLDecoder.decode(selector.group(1), UTF_8) : "");
  }

  private static String name(String path, String selector) {
    return selector.isEmpty() ? path : path + " (" + selector + ")";
  }

  /** One that names no timeout is renewed by whoever opened it. */
  private static boolean isWatch(URI uri) {
    String query = requireNonNullElse(uri.getRawQuery(), "");
    return query.contains("watch=true") && query.contains("timeoutSeconds=");
  }
}
