package dev.refloat.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The workloads of a namespace as they are stored, one object to a line. They are loaded straight
 * into etcd: the API server would give them new UIDs, and Refloat's digests cover the old ones.
 */
public record StoredObjects(List<JsonNode> objects) {
  private static final List<ApiType> TYPES =
      List.of(
          new ApiType("refloat.dev/v1alpha1", "managedstatefulsets"),
          new ApiType("refloat.dev/v1alpha1", "manageddeployments"),
          new ApiType("apps/v1", "statefulsets"),
          new ApiType("apps/v1", "deployments"),
          ApiType.REVISION,
          ApiType.REPLICA_SET,
          ApiType.POD,
          ApiType.CLAIM);

  public static StoredObjects in(Cluster cluster, String namespace) {
    List<JsonNode> objects = new ArrayList<>();
    for (ApiType type : TYPES) {
      JsonNode list = cluster.api().send(Request.get(type.in(namespace)));
      for (JsonNode item : list.path("items")) {
        ObjectNode object =
            Json.copy(item)
                .put("apiVersion", type.apiVersion())
                .put("kind", list.path("kind").asText().replaceFirst("List$", ""));
        object.withObjectProperty("metadata").remove("resourceVersion");
        objects.add(object);
      }
    }
    return new StoredObjects(objects);
  }

  public static StoredObjects read(Path file) throws IOException {
    return new StoredObjects(Files.readAllLines(file).stream().map(Json::parse).toList());
  }

  /** In the server's order of keys, since a controller compares a revision's data by its bytes. */
  public void write(Path file) throws IOException {
    Files.write(file, objects.stream().map(JsonNode::toString).toList());
  }

  public List<JsonNode> ofKind(String... kinds) {
    return objects.stream()
        .filter(object -> List.of(kinds).contains(object.path("kind").asText()))
        .toList();
  }

  /** No controller runs meanwhile, for one that saw only some of them would act on that. */
  public void loadInto(LocalCluster local, String namespace)
      throws IOException, InterruptedException {
    local.cluster().createNamespace(namespace);
    local.stopControllerManager();
    store(local);
    Await.until(
        "the API server's cache to hold them all",
        () -> cached(local.cluster(), namespace) == objects.size());
    local.restartControllerManager();
  }

  /** Past the API server, which might not take them. */
  public void store(LocalCluster local) throws IOException, InterruptedException {
    HttpClient http = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    for (JsonNode object : objects) {
      ObjectNode put =
          Json.object()
              .put("key", key(object).getBytes(UTF_8))
              .put("value", object.toString().getBytes(UTF_8));
      HttpResponse<String> reply =
          http.send(
              HttpRequest.newBuilder(URI.create(local.etcdUrl() + "/v3/kv/put"))
                  .version(HttpClient.Version.HTTP_1_1)
                  .POST(HttpRequest.BodyPublishers.ofString(put.toString()))
                  .build(),
              HttpResponse.BodyHandlers.ofString());
      if (reply.statusCode() != 200) {
        throw new IOException("etcd refused " + key(object) + ": " + reply.body());
      }
    }
  }

  private static int cached(Cluster cluster, String namespace) {
    try {
      return TYPES.stream()
          .map(type -> Request.get(type.in(namespace)).with("resourceVersion", "0"))
          .mapToInt(list -> cluster.api().send(list).path("items").size())
          .sum();
    } catch (ApiException e) {
      // The cache of a custom kind is filled only after its first request.
      if (e.code() != 429) {
        throw e;
      }
      return -1;
    }
  }

  private static String key(JsonNode object) {
    String group = object.path("kind").asText().startsWith("Managed") ? "refloat.dev/" : "";
    return Cluster.path(object)
        .replaceFirst(".*/namespaces/([^/]+)/([^/]+)/", "/registry/" + group + "$2/$1/");
  }
}
