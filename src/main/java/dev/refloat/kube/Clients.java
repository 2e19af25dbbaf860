package dev.refloat.kube;

import dev.refloat.kube.config.Access;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.Stream;

/** Builds the fabric8 client. */
public final class Clients {
  private static final int RECONNECT_MILLIS = 100;

  private Clients() {}

  public static KubernetesClient connect(
      Config config, String userAgent, Interceptor... interceptors) {
    return connect(Access.of(config), userAgent, new KubernetesSerialization(), interceptors);
  }

  public static KubernetesClient connect(Access access, String userAgent) {
    return connect(access, userAgent, new KubernetesSerialization());
  }

  /** For the operator, whose watches must survive any object. */
  public static KubernetesClient connectForWatches(
      Access access, String userAgent, Interceptor... interceptors) {
    return connect(access, userAgent, WatchSerialization.create(), interceptors);
  }

  private static KubernetesClient connect(
      Access access,
      String userAgent,
      KubernetesSerialization serialization,
      Interceptor... interceptors) {
    Config config = access.config();
    config.setUserAgent(userAgent);
    // Over HTTP/2 the JDK's client loses the reply that comes with a GOAWAY, as every 401 does, and
    // it sends no pings, so one dead connection would fail all requests.
    config.setHttp2Disable(true);
    config.setWatchReconnectInterval(RECONNECT_MILLIS);
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(serialization)
        .withHttpClientBuilderConsumer(
            access
                .http()
                .andThen(
                    http ->
                        Stream.of(interceptors)
                            .forEach(
                                each ->
                                    http.addOrReplaceInterceptor(each.getClass().getName(), each))))
        .build();
  }
}
