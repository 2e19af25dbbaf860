package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Amount;
import java.util.Optional;

/** A native Deployment. */
public final class Deployment extends Child {
  public Deployment(JsonNode object) {
    super(Kind.DEPLOYMENT, object);
  }

  @Override
  public Deployment copy(JsonNode changed) {
    return new Deployment(changed);
  }

  public boolean paused() {
    return spec().path("paused").asBoolean();
  }

  /** Whether it ends all old pods before it starts a new one. */
  public boolean recreatesPods() {
    return spec().at("/strategy/type").asText().equals("Recreate");
  }

  /** Its {@code maxSurge} or {@code maxUnavailable}. */
  public Amount rollingLimit(String field) {
    return Amount.of(spec().at("/strategy/rollingUpdate").path(field));
  }

  /** Whether it may have more pods than its replicas. */
  public boolean surges() {
    return rollingLimit("maxSurge").resolve(replicas(), true).orElse(0) > 0;
  }

  /** Whether it lets no old pod go before a new one runs. */
  public boolean mustSurge() {
    return replicas() > 0
        && surges()
        && rollingLimit("maxUnavailable").resolve(replicas(), false).orElse(1) == 0;
  }

  /** Why its ReplicaSet cannot create a pod. */
  public Optional<String> replicaFailure() {
    JsonNode condition = Pod.condition(object(), "ReplicaFailure");
    return Optional.of(Text.clause(condition.path("message").asText()))
        .filter(words -> condition.path("status").asText().equals("True"));
  }

  /** Why it cannot create its ReplicaSet. */
  public Optional<String> replicaSetFailure() {
    JsonNode condition = Pod.condition(object(), "Progressing");
    return Optional.of(Text.clause(condition.path("message").asText()))
        .filter(words -> condition.path("reason").asText().equals("ReplicaSetCreateError"));
  }

  /** By its own condition. */
  public boolean missedDeadline() {
    return observed()
        && Pod.condition(object(), "Progressing")
            .path("reason")
            .asText()
            .equals("ProgressDeadlineExceeded");
  }

  @Override
  public boolean spreadsTemplate() {
    return replicas() > 0 && !paused();
  }

  @Override
  ObjectNode standInSpec() {
    return Json.copy(spec());
  }

  @Override
  public Deployment opened() {
    return (Deployment) super.opened();
  }

  /** Whether it has no pod on an old template. */
  public boolean isUpdated() {
    return count("updatedReplicas") == replicas() && count("replicas") == replicas();
  }

  public boolean isPausedHalfWay() {
    return paused() && !isUpdated();
  }
}
