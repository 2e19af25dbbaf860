package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.BoundedTree;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A resource of either kind as it was read. Its spec holds no nulls: a null means unset. */
public final class Workload {
  private final Kind kind;
  private final Meta meta;
  private final JsonNode spec;
  private final WorkloadStatus status;
  private final Optional<String> beyondLimits;

  // Dear to work out, and a pass asks for them dozens of times.
  private @Nullable RefloatSpec options;

  public Workload(
      Kind kind, Meta meta, JsonNode spec, WorkloadStatus status, Optional<String> beyondLimits) {
    this.kind = kind;
    this.meta = meta;
    this.spec = spec;
    this.status = status;
    this.beyondLimits = beyondLimits;
  }

  public static Workload of(Kind kind, JsonNode resource) {
    JsonNode status = resource.path("status");
    return new Workload(
        kind,
        Meta.of(resource),
        Json.withoutNulls(resource.path("spec")),
        Json.read(status.isObject() ? status : Json.object(), WorkloadStatus.class),
        BoundedTree.cutOf(resource));
  }

  public Workload with(WorkloadStatus other) {
    return new Workload(kind, meta, spec, other, beyondLimits);
  }

  public Kind kind() {
    return kind;
  }

  public Meta meta() {
    return meta;
  }

  public JsonNode spec() {
    return spec;
  }

  public WorkloadStatus status() {
    return status;
  }

  /** Why it was not read whole, to follow its name; then nothing may be done for it. */
  public Optional<String> beyondLimits() {
    return beyondLimits;
  }

  public RefloatSpec options() {
    if (options == null) {
      options = RefloatSpec.of(kind, spec);
    }
    return options;
  }

  public ConfigTracking config() {
    return requireNonNullElse(status.tracking().config(), ConfigTracking.NONE);
  }

  /** Whether it has stages, or had some whose pods may be left. */
  public boolean hasStages() {
    return status.tracking().stages() != null
        || (!spec.path("rollout").isEmpty() && options().rollout().hasStages());
  }

  /** A retry does not count: a command writes that, and Helm leaves it in place. */
  public boolean hasRolloutOrRecovery() {
    return spec.has("rollout")
        || !Json.copy(spec.path("recovery")).remove(List.of("retry")).isEmpty();
  }

  public OptionalInt replicas() {
    return spec.has("replicas")
        ? OptionalInt.of(spec.path("replicas").asInt())
        : OptionalInt.empty();
  }

  /** By a status of its latest generation. */
  public boolean isReady() {
    return status
        .condition(State.Ready)
        .filter(
            ready ->
                ready.status().equals("True") && ready.observedGeneration() == meta.generation())
        .isPresent();
  }
}
