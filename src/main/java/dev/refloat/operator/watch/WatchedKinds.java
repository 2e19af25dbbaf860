package dev.refloat.operator.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.ConfigMap;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds that the cache holds, and what it keeps of each object. */
public final class WatchedKinds {
  private static final Set<ApiType> RESOURCES =
      Set.of(ApiType.resource(Kind.STATEFUL_SET), ApiType.resource(Kind.DEPLOYMENT));

  /**
   * These kinds are cached only by name or by selector, since a namespace may have thousands that
   * belong to other workloads.
   */
  private static final Set<ApiType> BY_SELECTOR =
      Set.of(
          ApiType.POD,
          ApiType.CLAIM,
          ApiType.CONFIG_MAP,
          ApiType.VOLUME_SNAPSHOT,
          ApiType.REVISION,
          ApiType.REPLICA_SET,
          ApiType.child(Kind.STATEFUL_SET),
          ApiType.child(Kind.DEPLOYMENT));

  private static final Set<ApiType> WHOLE =
      Set.of(ApiType.BUDGET, ApiType.AUTOSCALER, ApiType.QUOTA, ApiType.NODE);

  /** No decision on the cache reads these, and the first four may hold secrets. */
  private static final List<String> OF_CONTAINERS =
      List.of("env", "envFrom", "command", "args", "volumeMounts", "securityContext");

  private WatchedKinds() {}

  /** The operator SDK watches these, but only those of its own shard. */
  public static boolean isResource(ApiType type) {
    return RESOURCES.contains(type);
  }

  static boolean holds(Query.Key key) {
    return WHOLE.contains(key.type())
        || key.isGroup()
        || ((isResource(key.type()) || key.type().equals(ApiType.NAMESPACE))
            && !key.name().isEmpty())
        || (BY_SELECTOR.contains(key.type())
            && !(key.name().isEmpty() && key.selector().isEmpty()));
  }

  /** The kind that a request's path is about, if it is watched. */
  static Optional<ApiType> ofPlural(String plural) {
    return Stream.of(RESOURCES, BY_SELECTOR, WHOLE)
        .flatMap(Set::stream)
        .filter(type -> type.plural().equals(plural))
        .findFirst();
  }

  static boolean isHistory(ApiType type) {
    return type.equals(ApiType.REVISION) || type.equals(ApiType.REPLICA_SET);
  }

  /**
   * A quota changes with every pod of its namespace. So it wakes nobody, and a workload that waits
   * for one relies on its timer.
   */
  static boolean wakes(ApiType type) {
    return !type.equals(ApiType.QUOTA);
  }

  /**
   * A copy without what no pass reads, and without its version. Two such copies are equal unless
   * something has changed that matters.
   */
  public static ObjectNode trimmed(ApiType type, JsonNode object) {
    ObjectNode kept = Json.copy(object);
    ObjectNode meta = kept.withObjectProperty("metadata");
    meta.remove("resourceVersion");
    // An item of a list does not name its kind, and an update of a child must.
    if (type.plural().equals("statefulsets") || type.plural().equals("deployments")) {
      return kept;
    }
    kept.remove(List.of("apiVersion", "kind"));
    meta.remove("managedFields");
    if (type.equals(ApiType.POD)) {
      Stream.of("containers", "initContainers")
          .flatMap(list -> kept.path("spec").path(list).valueStream())
          .forEach(container -> trimContainer((ObjectNode) container));
    } else if (type.equals(ApiType.CONFIG_MAP)) {
      ConfigMap.trim(kept);
    } else if (type.equals(ApiType.AUTOSCALER)) {
      kept.remove("status");
    } else if (type.equals(ApiType.NODE)) {
      meta.remove("annotations");
      ObjectNode ready =
          Json.copy(Pod.condition(object, "Ready")).retain("type", "status", "lastTransitionTime");
      kept.putObject("status").putArray("conditions").add(ready);
    }
    return kept;
  }

  /** A resize in place must know the variables that hold a container's resources. */
  private static void trimContainer(ObjectNode container) {
    List<JsonNode> ofResources =
        container
            .path("env")
            .valueStream()
            .filter(variable -> variable.path("valueFrom").has("resourceFieldRef"))
            .toList();
    container.remove(OF_CONTAINERS);
    if (!ofResources.isEmpty()) {
      container.set("env", Json.array(ofResources));
    }
  }
}
