package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Probe;
import dev.refloat.api.Release;
import dev.refloat.api.Verdict;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a pod or Prometheus over HTTP: with no proxy, no redirect, a time limit and a bounded body.
 */
public final class HttpProbes {
  static final int MOST_FROM_POD = 1 << 20;
  static final int MOST_FROM_PROMETHEUS = 256 << 10;

  private final Optional<PrometheusServer> prometheus;
  private @Nullable HttpClient toPrometheus;

  public HttpProbes(Optional<PrometheusServer> prometheus) {
    this.prometheus = prometheus;
  }

  /** The target is the URL of an httpGet, or a query. The namespace is the workload's. */
  public CompletableFuture<Verdict> ask(Probe probe, String target, String namespace) {
    if (probe instanceof Probe.Prometheus check) {
      return query(check, target, namespace);
    }
    try {
      return get((Probe.HttpGet) probe, target);
    } catch (IllegalArgumentException e) {
      return CompletableFuture.completedFuture(
          Verdict.Result.CannotRun.saying("its path is no part of a URL"));
    }
  }

  private static CompletableFuture<Verdict> get(Probe.HttpGet get, String url) {
    return send(
        ToPods.CLIENT,
        HttpRequest.newBuilder(URI.create(url)),
        get.timeout(),
        reply ->
            reply.statusCode() / 100 != 2
                ? BoundedBody.unread(
                    Verdict.Result.Failed.saying("the answer has status " + reply.statusCode()))
                : get.contains().isEmpty()
                    ? BoundedBody.unread(Verdict.PASSED)
                    : BoundedBody.searching(get.contains(), MOST_FROM_POD),
        failure ->
            failure instanceof ConnectException
                ? Verdict.Result.Failed.saying("no connection could be made")
                : Verdict.Result.NoAnswer.saying(silence(failure, get.timeout())));
  }

  private CompletableFuture<Verdict> query(Probe.Prometheus check, String query, String namespace) {
    if (prometheus.isEmpty()) {
      return CompletableFuture.completedFuture(
          Verdict.Result.CannotRun.saying(
              "the operator has no --prometheus-url (the chart's prometheus.url)"));
    }
    PrometheusServer server = prometheus.get();
    String form =
        "timeout=" + check.timeout().toSeconds() + "&query=" + URLEncoder.encode(query, UTF_8);
    HttpRequest.Builder request;
    try {
      request =
          server
              .request(namespace)
              .setHeader("Content-Type", "application/x-www-form-urlencoded")
              .POST(HttpRequest.BodyPublishers.ofString(form));
    } catch (IllegalArgumentException noToken) {
      return CompletableFuture.completedFuture(
          Verdict.Result.CannotRun.saying("the operator's " + noToken.getMessage()));
    }

    return send(
        toPrometheus(server),
        request,
        check.timeout(),
        reply ->
            BoundedBody.whole(
                body ->
                    PrometheusReply.judge(reply.statusCode(), body, check, server.hasCredentials()),
                MOST_FROM_PROMETHEUS),
        failure ->
            Verdict.Result.CannotRun.saying(
                "Prometheus cannot be reached: " + silence(failure, check.timeout())));
  }

  private synchronized HttpClient toPrometheus(PrometheusServer server) {
    if (toPrometheus == null) {
      HttpClient.Builder client = client();
      server.tls().ifPresent(client::sslContext);
      toPrometheus = client.build();
    }
    return toPrometheus;
  }

  private static CompletableFuture<Verdict> send(
      HttpClient client,
      HttpRequest.Builder request,
      Duration timeout,
      HttpResponse.BodyHandler<Verdict> judge,
      Function<Throwable, Verdict> otherwise) {
    CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    CompletableFuture<?> exchange =
        client.sendAsync(
            request.header("User-Agent", "refloat/" + Release.VERSION).build(),
            reply -> {
              // From the body itself: to stop reading it may fail the exchange.
              HttpResponse.BodySubscriber<Verdict> body = judge.apply(reply);
              var unused = body.getBody().thenAccept(verdict::complete);
              return body;
            });
    var unused =
        exchange.exceptionally(
            failure -> {
              verdict.completeExceptionally(failure);
              return null;
            });
    // The client's own timeout ends with the headers.
    return verdict
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            failure -> {
              exchange.cancel(true);
              return otherwise.apply(
                  failure instanceof CompletionException
                      ? requireNonNullElse(failure.getCause(), failure)
                      : failure);
            });
  }

  /** In our own words, since an exception may quote what was sent. */
  private static String silence(Throwable failure, Duration timeout) {
    if (failure instanceof TimeoutException) {
      return "no answer within " + timeout.toSeconds() + " s";
    }
    return failure instanceof ConnectException
        ? "no connection could be made"
        : failure instanceof SSLException ? "TLS failed" : "the answer was no whole HTTP response";
  }

  private static HttpClient.Builder client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY)
        .followRedirects(HttpClient.Redirect.NEVER)
        .executor(
            Executors.newFixedThreadPool(
                2,
                task -> {
                  Thread thread = new Thread(task, "checks");
                  thread.setDaemon(true);
                  return thread;
                }));
  }

  /** Made at the first check, so that an operator with none pays nothing. */
  private static final class ToPods {
    static final HttpClient CLIENT = client().sslContext(AnyCertificate.context()).build();
  }
}
