package dev.refloat.kube.config;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Says in each request who sends it. fabric8 ignores a kubeconfig's {@code tokenFile} and {@code
 * as} ({@code KubeconfigIT.fabric8AloneDiffersFromKubectl}).
 *
 * @param token empty if there is none
 * @param rejected hears that the server did not take the token
 */
record Identity(
    Supplier<String> token, Runnable rejected, List<Map.Entry<String, String>> impersonation)
    implements Interceptor {

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    String bearer = token.get();
    if (!bearer.isEmpty()) {
      builder.setHeader("Authorization", "Bearer " + bearer);
    }
    impersonation.forEach(header -> builder.header(header.getKey(), header.getValue()));
  }

  @Override
  public CompletableFuture<Boolean> afterFailure(
      BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
    if (response.code() == 401) {
      rejected.run();
    }
    return CompletableFuture.completedFuture(false);
  }
}
