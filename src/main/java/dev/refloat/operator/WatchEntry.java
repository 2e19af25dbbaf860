package dev.refloat.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The little that the watches keep of a resource or a native object: enough to say when to look and
 * how soon, and never the ground of a decision.
 *
 * @param inputs changes with every edit of the object, but not with its status
 * @param observed whether its status speaks of its latest spec
 * @param reason that of a resource's conditions; empty if it has none yet
 * @param complete whether a native object counts all its pods as updated and available
 * @param awaitsGate whether it is closed and counts all its pods as available
 * @param shortOfPods whether it counts fewer Ready pods than it wants or has
 * @param setsReplicas whether its spec has that field
 * @param closedWithoutOwner whether it is closed, and could outlive its resource
 */
public record WatchEntry(
    long inputs,
    boolean observed,
    String reason,
    boolean complete,
    boolean awaitsGate,
    boolean shortOfPods,
    boolean setsReplicas,
    boolean closedWithoutOwner) {

  /**
   * A StatefulSet, not bound to the model: that costs time, and fails on values it does not know.
   */
  @Group("apps")
  @Version("v1")
  static final class StatefulSet extends CustomResource<JsonNode, JsonNode> implements Namespaced {}

  /** The same for a Deployment. */
  @Group("apps")
  @Version("v1")
  static final class Deployment extends CustomResource<JsonNode, JsonNode> implements Namespaced {}

  /** Has the client's watches read the native kinds as the classes above. */
  static void register(KubernetesClient client) {
    client.getKubernetesSerialization().registerKubernetesResource(StatefulSet.class);
    client.getKubernetesSerialization().registerKubernetesResource(Deployment.class);
    client
        .getKubernetesSerialization()
        .registerKubernetesResource(RecordReconciler.ControllerRevision.class);
  }

  /** A store that cuts each object down to its name and its entry. */
  static <T extends CustomResource<JsonNode, JsonNode>> ItemStore<T> store() {
    return new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
      @Override
      public T put(String key, T object) {
        WatchEntry entry = draw(object);
        ObjectMeta full = object.getMetadata();
        ObjectMeta kept = new ObjectMeta();
        kept.setNamespace(full.getNamespace());
        kept.setName(full.getName());
        kept.setUid(full.getUid());
        kept.setResourceVersion(full.getResourceVersion());
        object.setMetadata(kept);
        object.setSpec(MissingNode.getInstance());
        object.setStatus(new POJONode(entry));
        return super.put(key, object);
      }
    };
  }

  /** Of an object in such a store; a copy of it will not do. */
  static WatchEntry of(CustomResource<JsonNode, JsonNode> stored) {
    return (WatchEntry) ((POJONode) stored.getStatus()).getPojo();
  }

  private static WatchEntry draw(CustomResource<JsonNode, JsonNode> object) {
    JsonNode status = requireNonNullElse(object.getStatus(), MissingNode.getInstance());
    ObjectMeta meta = object.getMetadata();
    JsonNode spec = requireNonNullElse(object.getSpec(), MissingNode.getInstance());
    int replicas = spec.path("replicas").asInt();
    JsonNode inputs =
        Json.tree(
            Map.of(
                "identity", meta.getUid() + " " + meta.getGeneration(),
                "labels", meta.getLabels(),
                "annotations", meta.getAnnotations()));
    return new WatchEntry(
        HexFormat.fromHexDigitsToLong(Json.digest(inputs)),
        status.path("observedGeneration").asLong(-1)
            >= requireNonNullElse(meta.getGeneration(), 0L),
        status.at("/conditions/0/reason").asText().intern(),
        Stream.of("replicas", "updatedReplicas", "availableReplicas")
            .allMatch(count -> status.path(count).asInt() == replicas),
        meta.getAnnotations().containsKey(Keys.GATE)
            && status.path("availableReplicas").asInt() == replicas,
        status.path("readyReplicas").asInt() < Math.max(replicas, status.path("replicas").asInt()),
        spec.hasNonNull("replicas"),
        meta.getAnnotations().containsKey(Keys.GATE) && meta.getOwnerReferences().isEmpty());
  }
}
