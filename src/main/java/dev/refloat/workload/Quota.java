package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Quantities;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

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
    return inAllScopes(
        pod.priorityClass(),
        scope ->
            switch (scope) {
              case "BestEffort" -> pod.bestEffort();
              case "NotBestEffort" -> !pod.bestEffort();
              case "NotTerminating" -> !pod.scopes().contains("Terminating");
              default -> pod.scopes().contains(scope);
            },
        "PriorityClass");
  }

  /** Whether it counts a claim that has this attributes class, which may be empty. */
  public boolean countsClaim(String attributesClass) {
    return inAllScopes(attributesClass, scope -> false, "VolumeAttributesClass");
  }

  /**
   * PriorityClass and VolumeAttributesClass match the name of a class. An object is in any other
   * scope or not.
   */
  private boolean inAllScopes(String className, Predicate<String> inScope, String classScope) {
    Predicate<String> exists =
        scope -> scope.equals(classScope) ? !className.isEmpty() : inScope.test(scope);
    return object.at("/spec/scopes").valueStream().map(JsonNode::asText).allMatch(exists)
        && object
            .at("/spec/scopeSelector/matchExpressions")
            .valueStream()
            .allMatch(
                expression -> {
                  String scope = expression.path("scopeName").asText();
                  boolean listed =
                      expression
                          .path("values")
                          .valueStream()
                          .anyMatch(value -> value.asText().equals(className));
                  return switch (scope.equals(classScope)
                      ? expression.path("operator").asText()
                      : "Exists") {
                    case "In" -> listed;
                    case "NotIn" -> !listed;
                    case "DoesNotExist" -> className.isEmpty();
                    default -> exists.test(scope);
                  };
                });
  }
}
