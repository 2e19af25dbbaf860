package dev.refloat.observe.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a pod counts for against quotas, under the names that quotas use. */
public record Footprint(Map<String, BigDecimal> usage, String priorityClass, boolean hasDeadline) {

  public static Footprint of(JsonNode pod) {
    JsonNode spec = pod.path("spec");
    Map<String, BigDecimal> usage =
        new HashMap<>(Map.of("pods", BigDecimal.ONE, "count/pods", BigDecimal.ONE));
    total(spec, "requests")
        .forEach(
            (name, amount) -> {
              usage.put(name, amount);
              usage.put("requests." + name, amount);
            });
    total(spec, "limits").forEach((name, amount) -> usage.put("limits." + name, amount));
    return new Footprint(
        Map.copyOf(usage),
        spec.path("priorityClassName").asText(),
        spec.has("activeDeadlineSeconds"));
  }

  public BigDecimal amount(String resource) {
    return usage.getOrDefault(resource, BigDecimal.ZERO);
  }

  /** By how much it asks for more than the other, where it does. */
  public Map<String, BigDecimal> beyond(Footprint other) {
    Map<String, BigDecimal> more = new HashMap<>(usage);
    more.replaceAll((resource, amount) -> amount.subtract(other.amount(resource)));
    more.values().removeIf(amount -> amount.signum() <= 0);
    return more;
  }

  boolean bestEffort() {
    return Stream.of("cpu", "memory", "limits.cpu", "limits.memory").noneMatch(usage::containsKey);
  }

  /** Containers and sidecars run together; an init container runs beside the sidecars before it. */
  private static Map<String, BigDecimal> total(JsonNode spec, String bound) {
    Map<String, BigDecimal> running = new HashMap<>();
    Map<String, BigDecimal> peak = new HashMap<>();
    for (JsonNode init : Json.items(spec.path("initContainers"))) {
      Map<String, BigDecimal> sum = init.has("restartPolicy") ? running : new HashMap<>(running);
      amounts(init, bound).forEach((name, amount) -> sum.merge(name, amount, BigDecimal::add));
      sum.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
    for (JsonNode container : Json.items(spec.path("containers"))) {
      amounts(container, bound)
          .forEach((name, amount) -> running.merge(name, amount, BigDecimal::add));
    }
    running.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    peak.putAll(Quantities.of(spec.path("resources").path(bound)));
    Quantities.of(spec.path("overhead"))
        .forEach((name, amount) -> peak.merge(name, amount, BigDecimal::add));
    return peak;
  }

  /** A request that is left out equals its limit. */
  private static Map<String, BigDecimal> amounts(JsonNode container, String bound) {
    Map<String, BigDecimal> amounts = Quantities.of(container.at("/resources/limits"));
    amounts.putAll(Quantities.of(container.path("resources").path(bound)));
    return amounts;
  }
}
