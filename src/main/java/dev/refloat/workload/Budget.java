package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.workload.render.Amount;
import dev.refloat.workload.render.Selector;
import java.util.Optional;

/**
 * A PodDisruptionBudget.
 *
 * @param allowedNow by its status; 0 while its controller has not seen its spec
 * @param syncFailed whether its controller gave up, as it does for a pod whose owner has no scale
 */
public record Budget(
    String name,
    Selector selector,
    Amount minAvailable,
    Amount maxUnavailable,
    int allowedNow,
    boolean syncFailed,
    Neighbours neighbours) {
  /**
   * The pods of other workloads that it covers.
   *
   * @param wanted how many there would be with none missing
   * @param unscaled whether one belongs to no StatefulSet, ReplicaSet or recreate
   */
  public record Neighbours(int wanted, int healthy, boolean unscaled) {
    public static final Neighbours NONE = new Neighbours(0, 0, false);
  }

  /** Empty if it has no selector, and so covers nothing. */
  public static Optional<Budget> of(JsonNode budget) {
    Meta meta = Meta.of(budget);
    JsonNode spec = budget.path("spec");
    boolean observed = budget.at("/status/observedGeneration").asLong() >= meta.generation();
    return Optional.of(
            new Budget(
                meta.name(),
                new Selector(spec.path("selector")),
                Amount.of(spec.path("minAvailable")),
                Amount.of(spec.path("maxUnavailable")),
                observed ? budget.at("/status/disruptionsAllowed").asInt() : 0,
                Pod.condition(budget, "DisruptionAllowed")
                    .path("reason")
                    .asText()
                    .equals("SyncFailed"),
                Neighbours.NONE))
        .filter(any -> spec.path("selector").isObject());
  }

  public Budget with(Neighbours found) {
    return new Budget(name, selector, minAvailable, maxUnavailable, allowedNow, syncFailed, found);
  }

  /**
   * Whether Kubernetes will never count it. It cannot during a recreate either, but that passes.
   */
  public boolean uncounted() {
    return syncFailed && neighbours.unscaled();
  }

  public boolean covers(Pod pod) {
    return selector.matches(pod.meta().labels());
  }
}
