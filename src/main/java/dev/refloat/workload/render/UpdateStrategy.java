package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A StatefulSet's {@code updateStrategy}.
 *
 * @param rolling whether the type is RollingUpdate
 * @param recreates whether it is Recreate, under which the controller ends all old pods at once
 * @param hasPartition false with no {@code rollingUpdate} block
 */
public record UpdateStrategy(
    boolean rolling,
    boolean recreates,
    boolean hasPartition,
    int partition,
    Amount maxUnavailable) {
  public static UpdateStrategy of(JsonNode setSpec) {
    JsonNode strategy = setSpec.path("updateStrategy");
    JsonNode rolling = strategy.path("rollingUpdate");
    return new UpdateStrategy(
        strategy.path("type").asText().equals("RollingUpdate"),
        strategy.path("type").asText().equals("Recreate"),
        strategy.has("rollingUpdate"),
        rolling.path("partition").asInt(),
        Amount.of(rolling.path("maxUnavailable")));
  }

  /** Whether the controller takes old pods by itself. */
  public boolean replacesPods() {
    return rolling || recreates;
  }
}
