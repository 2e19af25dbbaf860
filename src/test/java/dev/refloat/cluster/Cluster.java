package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A cluster that was named explicitly, by its kubeconfig. */
public final class Cluster implements AutoCloseable {
  private final Path kubeconfig;
  private final String kubectl;
  private final KubernetesClient client;
  private final Api api;
  private final Map<Class<?>, SharedIndexInformer<?>> informers = new ConcurrentHashMap<>();

  public Cluster(Path kubeconfig, String kubectl) {
    this(kubeconfig, kubectl, HttpApi::new);
  }

  Cluster(Path kubeconfig, String kubectl, Function<KubernetesClient, Api> requests) {
    this.kubeconfig = kubeconfig;
    this.kubectl = kubectl;
    this.client = newClient("refloat-tests");
    this.api = requests.apply(client);
  }

  public KubernetesClient newClient(String userAgent) {
    return Clients.connect(config(kubeconfig), userAgent);
  }

  /** Each watch is a connection of its own, and for TLS 1.3 the JDK makes two keys for each. */
  public static Config config(Path kubeconfig) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setTlsVersions(new TlsVersion[] {TlsVersion.TLS_1_2});
    return config;
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  public KubernetesClient client() {
    return client;
  }

  public Api api() {
    return api;
  }

  /** One watch of all namespaces for each type, so that an object is sent and parsed only once. */
  @SuppressWarnings("unchecked")
  public <T extends HasMetadata> SharedIndexInformer<T> informer(Class<T> type) {
    return (SharedIndexInformer<T>) informers.computeIfAbsent(type, absent -> inform(type));
  }

  /** Nobody here reads managed fields, which are half of a pod. */
  private <T extends HasMetadata> SharedIndexInformer<T> inform(Class<T> type) {
    return client
        .resources(type)
        .inAnyNamespace()
        .runnableInformer(0)
        .itemStore(
            new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
              @Override
              public T put(String key, T object) {
                object.getMetadata().setManagedFields(null);
                return super.put(key, object);
              }
            })
        .run();
  }

  public Command kubectl(String... arguments) {
    return Command.of(kubectl, "--cache-dir", kubeconfig.resolveSibling("kubectl-cache").toString())
        .and(arguments)
        .withLazyGoCollector()
        .with("KUBECONFIG", kubeconfig);
  }

  /** A command of the built jar, against this cluster. */
  public Command refloat(String... arguments) {
    return jar(arguments).with("KUBECONFIG", kubeconfig);
  }

  public static Command jar(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Command.of(
            java,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages")
        .and(ClassArchive.flags().toArray(String[]::new))
        .and("-jar", "target/refloat.jar")
        .and(arguments);
  }

  /** Server-side apply, as Helm 4 and Flux do it. */
  public JsonNode apply(JsonNode object) {
    Map<String, String> query = Map.of("fieldManager", "user", "force", "true");
    return api.send(
        new Request("PATCH", path(object), query, "application/apply-patch+yaml", object));
  }

  public JsonNode apply(String yaml) {
    return apply(Yaml.parse(yaml));
  }

  public void delete(JsonNode object, String propagation) {
    ObjectNode options = Json.object().put("propagationPolicy", propagation);
    api.send(new Request("DELETE", path(object), Map.of(), "application/json", options));
  }

  public static String path(JsonNode object) {
    String kind = object.path("kind").asText().toLowerCase(Locale.ROOT);
    String plural = kind.endsWith("s") ? kind + "es" : kind.replaceAll("y$", "ie") + "s";
    return new ApiType(object.path("apiVersion").asText(), plural)
        .at(object.at("/metadata/namespace").asText(), object.at("/metadata/name").asText());
  }

  /** Not by {@code kubectl wait}, which fails on the null conditions of a CRD that is just made. */
  public void awaitCrds() {
    ApiType crds = new ApiType("apiextensions.k8s.io/v1", "customresourcedefinitions");
    for (Kind kind : Kind.values()) {
      Await.until(
          kind.crdName() + " to be established",
          () ->
              Pod.condition(api.find(crds, "", kind.crdName()).orElseThrow(), "Established")
                  .path("status")
                  .asText()
                  .equals("True"));
    }
  }

  public void createNamespace(String name) {
    apply("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name));
    Await.until(
        "the service account of " + name,
        () -> api.find(new ApiType("v1", "serviceaccounts"), name, "default").isPresent());
  }

  @Override
  public void close() {
    informers.values().forEach(SharedIndexInformer::close);
    client.close();
  }
}
