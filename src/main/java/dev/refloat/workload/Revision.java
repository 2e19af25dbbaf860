package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;

/** A ControllerRevision or a ReplicaSet. */
public record Revision(Meta meta, JsonNode object) {
  public static Revision of(JsonNode object) {
    return new Revision(Meta.of(object), object);
  }

  /** The pod template of its child at that time. */
  public PodTemplate template() {
    if (object.has("data")) {
      return new PodTemplate(Json.copy(object.at("/data/spec/template")).without("$patch"));
    }
    ObjectNode template = Json.copy(object.at("/spec/template"));
    template.withObject("/metadata/labels").remove("pod-template-hash");
    return new PodTemplate(template);
  }

  /** What was asked of its child at that time, since it copies the child's annotations. */
  public Manifest lastApplied(Kind kind) {
    return Manifest.lastApplied(kind, object);
  }

  /**
   * As the resource had it, with no defaults; of a revision from before Refloat, as the child had
   * it.
   */
  public PodTemplate askedTemplate(Kind kind) {
    return predatesRefloat() ? template().withoutRestart() : lastApplied(kind).template();
  }

  public boolean predatesRefloat() {
    return meta.annotation(Keys.APPLIED).isEmpty();
  }

  /** How many pods a ReplicaSet counts. */
  public int countedReplicas() {
    return object.at("/status/replicas").asInt();
  }

  /** Why a ReplicaSet cannot create a pod. */
  public Optional<String> replicaFailure() {
    JsonNode condition = Pod.condition(object, "ReplicaFailure");
    return Optional.of(Text.clause(condition.path("message").asText()))
        .filter(words -> condition.path("status").asText().equals("True"));
  }

  /** Of a ReplicaSet. */
  public int availableReplicas() {
    return object.at("/status/availableReplicas").asInt();
  }

  /** How many pods a ReplicaSet wants. */
  public int replicas() {
    return object.at("/spec/replicas").asInt();
  }

  /** Its place in its child's history. */
  public long number() {
    return object
        .at("/metadata/annotations")
        .path("deployment.kubernetes.io/revision")
        .asLong(object.path("revision").asLong());
  }
}
