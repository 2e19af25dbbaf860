package dev.refloat.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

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
    HttpRequest.Builder builder =
        http.newHttpRequestBuilder()
            .uri(server + request.uri())
            .timeout(timeoutMillis, TimeUnit.MILLISECONDS);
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

  private HttpResponse<String> await(Future<HttpResponse<String>> answer) {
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
