package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A model of the API server for one namespace: versions, preconditions, dry runs and finalizers. It
 * is for exploring orders of events quickly; what Kubernetes really does is tested on Kubernetes.
 */
final class Store implements Api {
  static final String NAMESPACE = "model";
  static final ApiType RESOURCE = ApiType.resource(Kind.STATEFUL_SET);
  static final ApiType SET = ApiType.child(Kind.STATEFUL_SET);

  Instant now = Instant.parse("2030-01-01T00:00:00Z");

  private final NavigableMap<String, ObjectNode> objects = new TreeMap<>();
  private int versions;

  @Override
  public JsonNode send(Request request) {
    String path = request.path().replaceAll("/status$", "");
    if (request.method().equals("GET")) {
      return !path.matches(".*/namespaces/[^/]+/[^/]+")
          ? existing(path)
          : Json.object()
              .set(
                  "items",
                  Json.array(under(path).stream().filter(o -> selects(request, o)).toList()));
    }
    if (path.endsWith("/events")) {
      return request.body();
    }
    JsonNode body = request.body();
    if (request.method().equals("POST")) {
      path += "/" + body.at("/metadata/name").asText();
      if (body.at("/spec/priorityClassName").isTextual()) {
        throw new ApiException(403, "Forbidden", "no PriorityClass with name hihg was found");
      }
      if (objects.containsKey(path)) {
        throw new ApiException(409, "AlreadyExists", path);
      }
    } else {
      String expected =
          body.at(
                  request.method().equals("DELETE")
                      ? "/preconditions/resourceVersion"
                      : "/metadata/resourceVersion")
              .asText();
      if (!Meta.of(existing(path)).resourceVersion().equals(expected) && !expected.isEmpty()) {
        throw new ApiException(409, "Conflict", path);
      }
    }
    if (request.query().containsKey("dryRun")) {
      return body;
    }
    return switch (request.method()) {
      case "POST" -> put(path, Json.copy(body));
      case "PUT" -> put(path, Yaml.merge(body, Json.copy(existing(path)).retain("status")));
      case "PATCH" -> put(path, patched(existing(path), request));
      default -> delete(path, body.path("propagationPolicy").asText().equals("Orphan"));
    };
  }

  private static boolean selects(Request list, JsonNode object) {
    String name = "metadata.name=" + Meta.of(object).name();
    return list.query().getOrDefault("fieldSelector", name).equals(name)
        && object.at("/metadata/labels/app").asText().equals("db");
  }

  private static ObjectNode patched(ObjectNode object, Request request) {
    if (request.body().isArray()) {
      return Json.copy(object).set("status", Json.parse(Json.write(request.body().at("/1/value"))));
    }
    if (!request.contentType().contains("strategic")) {
      return Yaml.merge(object, request.body());
    }
    JsonNode owner = request.body().at("/metadata/ownerReferences/0");
    ObjectNode changed = withoutOwner(object, owner.path("uid").asText());
    return owner.has("$patch") ? changed : withOwner(changed, owner);
  }

  static ObjectNode withOwner(JsonNode object, JsonNode owner) {
    ObjectNode changed = Json.copy(object);
    changed.withArray("/metadata/ownerReferences").add(owner);
    return changed;
  }

  static ObjectNode withoutOwner(JsonNode object, String uid) {
    ObjectNode changed = Json.copy(object);
    changed
        .withArray("/metadata/ownerReferences")
        .removeIf(owner -> owner.path("uid").asText().equals(uid));
    return changed;
  }

  ObjectNode existing(String path) {
    return Optional.ofNullable(objects.get(path))
        .orElseThrow(() -> new ApiException(404, "NotFound", path));
  }

  Optional<ObjectNode> get(ApiType type, String name) {
    return Optional.ofNullable(objects.get(type.at(NAMESPACE, name)));
  }

  List<ObjectNode> all(ApiType type) {
    return under(type.in(NAMESPACE));
  }

  List<ObjectNode> all() {
    return List.copyOf(objects.values());
  }

  private List<ObjectNode> under(String collection) {
    return List.copyOf(objects.subMap(collection + "/", collection + "0").values());
  }

  ObjectNode put(JsonNode object) {
    return put(Cluster.path(object), Json.copy(object));
  }

  private ObjectNode put(String path, ObjectNode object) {
    ObjectNode before = objects.get(path);
    if (object.equals(before)) {
      return before;
    }
    ObjectNode meta = object.withObjectProperty("metadata").put("resourceVersion", "" + ++versions);
    if (before == null) {
      meta.put("uid", "uid-" + versions)
          .put("generation", 1)
          .put("creationTimestamp", now.toString());
    } else if (!object.path("spec").equals(before.path("spec"))) {
      meta.put("generation", meta.path("generation").asInt() + 1);
    }
    objects.put(path, object);
    return object;
  }

  /** Marks it; the model's kubelet or collector removes it later. */
  ObjectNode delete(String path, boolean orphan) {
    ObjectNode object = existing(path).deepCopy();
    object.withObjectProperty("metadata").put("deletionTimestamp", now.toString());
    if (orphan) {
      object.withObjectProperty("metadata").putArray("finalizers").add("orphan");
    }
    return put(path, object);
  }

  void remove(JsonNode object) {
    objects.remove(Cluster.path(object));
  }
}
