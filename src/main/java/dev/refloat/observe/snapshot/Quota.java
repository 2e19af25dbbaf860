package dev.refloat.observe.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * A ResourceQuota.
 *
 * @param byPods Refloat's own sum over the pods that stay; empty unless a set's pods are to grow
 */
public record Quota(JsonNode object, Map<String, BigDecimal> byPods) {
  public Quota(JsonNode object) {
    this(object, Map.of());
  }

  public String name() {
    return object.at("/metadata/name").asText();
  }

  public Map<String, BigDecimal> hard() {
    return Quantities.of(object.at("/status/hard"));
  }

  public BigDecimal used(String resource) {
    return Quantities.of(object.at("/status/used")).getOrDefault(resource, BigDecimal.ZERO);
  }

  public BigDecimal usedByPods(String resource) {
    return byPods.getOrDefault(resource, BigDecimal.ZERO);
  }

  /** With one more pod in Refloat's own sum. */
  public Quota counting(Footprint pod) {
    if (!counts(pod)) {
      return this;
    }
    Map<String, BigDecimal> sum = new HashMap<>(byPods);
    pod.usage().forEach((resource, amount) -> sum.merge(resource, amount, BigDecimal::add));
    return new Quota(object, Map.copyOf(sum));
  }

  /** How much more of what it limits it would count if the one pod replaced the other. */
  public Map<String, BigDecimal> growth(Footprint old, Footprint next) {
    if (!counts(next)) {
      return Map.of();
    }
    Map<String, BigDecimal> more = new TreeMap<>(counts(old) ? next.beyond(old) : next.usage());
    more.keySet().retainAll(hard().keySet());
    return more;
  }

  public boolean counts(Footprint pod) {
    return Json.items(object.at("/spec/scopes")).stream()
            .allMatch(scope -> inScope(scope.asText(), pod))
        && Json.items(object.at("/spec/scopeSelector/matchExpressions")).stream()
            .allMatch(e -> matches(e, pod));
  }

  private static boolean matches(JsonNode expression, Footprint pod) {
    boolean listed =
        expression
            .path("values")
            .valueStream()
            .anyMatch(v -> v.asText().equals(pod.priorityClass()));
    return switch (expression.path("operator").asText()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "DoesNotExist" -> pod.priorityClass().isEmpty();
      default -> inScope(expression.path("scopeName").asText(), pod);
    };
  }

  private static boolean inScope(String scope, Footprint pod) {
    return switch (scope) {
      case "BestEffort" -> pod.bestEffort();
      case "NotBestEffort" -> !pod.bestEffort();
      case "Terminating" -> pod.hasDeadline();
      case "NotTerminating" -> !pod.hasDeadline();
      case "PriorityClass" -> !pod.priorityClass().isEmpty();
      default -> false;
    };
  }
}
