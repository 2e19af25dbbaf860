package dev.refloat.feature.steps;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.task.HelperOwner;
import dev.refloat.task.Helpers;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Selector;
import java.util.Map;

/**
 * The ReplicaSet of a Deployment's extra pods. They have the template's labels, so Services send
 * them traffic. The set has none of those and the resource as its controller, so the Deployment
 * leaves it alone.
 */
public record CanarySet(
    HelperOwner owner,
    String attempt,
    Selector selector,
    PodTemplate template,
    int minReadySeconds) {

  private ObjectNode object(int replicas) {
    ObjectNode labels = owner.labels(Helpers.CANARY, attempt);
    ObjectNode set =
        owner.object(
            "apps/v1", "ReplicaSet", owner.name(Helpers.CANARY, attempt, ""), labels.deepCopy());
    ObjectNode spec =
        set.putObject("spec").put("replicas", replicas).put("minReadySeconds", minReadySeconds);
    spec.set("selector", selector.node().deepCopy());
    spec.set("template", template.node().deepCopy());
    spec.withObject("/selector/matchLabels").put(Keys.ATTEMPT, attempt);
    spec.withObject("/template/metadata/labels").setAll(labels);
    return set;
  }

  Action.Write create(int replicas) {
    return new Action.Create(ApiType.REPLICA_SET, NewObject.of(object(replicas)));
  }

  static Action.Write scale(Meta set, int replicas) {
    return Writes.patch(
        ApiType.REPLICA_SET, set, Json.tree(Map.of("spec", Map.of("replicas", replicas))));
  }
}
