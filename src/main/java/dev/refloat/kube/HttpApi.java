package dev.refloat.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;

/** Sends requests over the connection and with the credentials of a fabric8 client. */
public final class HttpApi implements Api {
  private final HttpClient http;
  private final String server;
  private final int timeoutMillis;

  public HttpApi(KubernetesClient client) {
    // A repeated request would carry out an old decision; the next pass makes a fresh one.
    RequestConfig once =
        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
            .withRequestRetryBackoffLimit(0)
            .build();
    this.http = client.getHttpClient().newBuilder().tag(once).build();
    this.server = client.getMasterUrl().toString().replaceAll("/$", "");
    this.timeoutMillis = once.getRequestTimeout();
  }

  @Override
  public JsonNode send(Request request) {
    HttpRequest.Builder builder = start(request);
    if (!request.body().isMissingNode()) {
      builder.method(request.method(), request.contentType(), Json.write(request.body()));
    }
    HttpResponse<String> response = await(http.sendAsync(builder.build(), String.class));
    String body = requireNonNullElse(response.body(), "");
    if (!response.isSuccessful()) {
      throw ApiException.ofReply(response.code(), body, Backpressure.retryAfter(response));
    }
    return Json.parseReply(body);
  }

  /**
   * Gets a long list, less the fields of these names. It comes compressed, since a JVM that has
   * just started inflates far faster than it decrypts.
   */
  public JsonNode skim(Request get, Set<String> skipped) {
    HttpResponse<byte[]> response =
        await(http.sendAsync(start(get).header("Accept-Encoding", "gzip").build(), byte[].class));
    InputStream sent = new ByteArrayInputStream(requireNonNullElse(response.body(), new byte[0]));
    try (InputStream body =
        response.headers("Content-Encoding").contains("gzip") ? new GZIPInputStream(sent) : sent) {
      if (!response.isSuccessful()) {
        throw ApiException.ofReply(
            response.code(),
            new String(body.readAllBytes(), UTF_8),
            Backpressure.retryAfter(response));
      }
      return Json.parseReply(body, skipped);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private HttpRequest.Builder start(Request request) {
    return http.newHttpRequestBuilder()
        .uri(server + request.uri())
        .timeout(timeoutMillis, TimeUnit.MILLISECONDS);
  }

  private <T> HttpResponse<T> await(Future<HttpResponse<T>> answer) {
    try {
      return answer.get(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new ApiException(
          ApiException.NO_ANSWER, "", "no answer from " + server + ": " + e.getCause());
    } catch (TimeoutException e) {
      answer.cancel(true);
      throw new ApiException(ApiException.NO_ANSWER, "", "no answer from " + server + " in time");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApiException(ApiException.NO_ANSWER, "", "interrupted");
    }
  }
}
