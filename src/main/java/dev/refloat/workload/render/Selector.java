package dev.refloat.workload.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Probe;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A label selector. */
public record Selector(JsonNode node) {
  private static final Pattern KEY =
      Pattern.compile(
          "([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");
  private static final Pattern VALUE =
      Pattern.compile("([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");

  private static final Pattern TERM =
      Pattern.compile("(!?)([^,=! ]+)(?:=([^,]*)| (in|notin) \\(([^)]*)\\))?");

  public static Selector of(Probe.Labels labels) {
    return new Selector(labels.selector());
  }

  private record Requirement(String key, String operator, Set<String> values) {
    boolean valid() {
      boolean takesValues = operator.equals("In") || operator.equals("NotIn");
      return KEY.matcher(key).matches()
          && Set.of("=", "In", "NotIn", "Exists", "DoesNotExist").contains(operator)
          && !(takesValues && values.isEmpty())
          && values.stream().allMatch(value -> VALUE.matcher(value).matches());
    }

    boolean holdsFor(Map<String, String> labels) {
      boolean listed = labels.containsKey(key) && values.contains(labels.get(key));
      return switch (operator) {
        case "Exists" -> labels.containsKey(key);
        case "DoesNotExist" -> !labels.containsKey(key);
        case "NotIn" -> !listed;
        default -> listed;
      };
    }

    String text() {
      String list = String.join(",", values);
      return switch (operator) {
        case "=" -> key + "=" + list;
        case "Exists" -> key;
        case "DoesNotExist" -> "!" + key;
        default -> key + " " + operator.toLowerCase(Locale.ROOT) + " (" + list + ")";
      };
    }
  }

  /**
   * As a query for the server. Empty unless it is well-formed, so that no value can act as syntax.
   */
  public Optional<String> query() {
    List<Requirement> requirements = requirements();
    return !requirements.isEmpty() && requirements.stream().allMatch(Requirement::valid)
        ? Optional.of(toString())
        : Optional.empty();
  }

  public boolean matches(Map<String, String> labels) {
    return requirements().stream().allMatch(requirement -> requirement.holdsFor(labels));
  }

  /** Whether it could match an object that has these labels and any others. */
  public boolean mayMatch(Map<String, String> labels) {
    return requirements().stream()
        .allMatch(
            requirement -> !labels.containsKey(requirement.key()) || requirement.holdsFor(labels));
  }

  /** Matches labels as the server does for a query from {@link #toString}. */
  public static Predicate<Map<String, String>> matcherOf(String query) {
    List<Requirement> requirements =
        TERM.matcher(query).results().map(Selector::requirementOf).toList();
    // A loop, since each event of a watch is held against every selector of its namespace.
    return labels -> {
      for (Requirement requirement : requirements) {
        if (!requirement.holdsFor(labels)) {
          return false;
        }
      }
      return true;
    };
  }

  private static Requirement requirementOf(MatchResult term) {
    String key = term.group(2);
    if (term.group(3) != null) {
      return new Requirement(key, "=", Set.of(term.group(3)));
    }
    if (term.group(4) == null) {
      return new Requirement(key, term.group(1).isEmpty() ? "Exists" : "DoesNotExist", Set.of());
    }
    return new Requirement(
        key,
        term.group(4).equals("in") ? "In" : "NotIn",
        Set.copyOf(List.of(term.group(5).split(",", -1))));
  }

  /** Whether it selects nothing that the other does not. */
  public boolean within(Selector other) {
    return requirements().containsAll(other.requirements());
  }

  public Set<String> keys() {
    return requirements().stream()
        .map(Requirement::key)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The part that the StatefulSet controller copies to claims. */
  public Selector labelsOnly() {
    return new Selector(Json.copy(node).retain("matchLabels"));
  }

  public Map<String, String> matchLabels() {
    return Json.strings(node.path("matchLabels"));
  }

  /** Labels that keep an object out of this selector even if it only says what it does not want. */
  public Map<String, String> evadingLabels() {
    Map<String, String> labels = new TreeMap<>();
    List<Requirement> requirements = requirements();
    if (requirements.stream()
        .allMatch(r -> Set.of("NotIn", "DoesNotExist").contains(r.operator()))) {
      requirements.forEach(r -> labels.put(r.key(), r.values().stream().findFirst().orElse("")));
    }
    return labels;
  }

  private List<Requirement> requirements() {
    List<Requirement> requirements = new ArrayList<>();
    matchLabels()
        .forEach((key, value) -> requirements.add(new Requirement(key, "=", Set.of(value))));
    for (JsonNode expression : Json.items(node.path("matchExpressions"))) {
      Set<String> values = new TreeSet<>();
      expression.path("values").forEach(value -> values.add(value.asText()));
      requirements.add(
          new Requirement(
              expression.path("key").asText(), expression.path("operator").asText(), values));
    }
    return requirements;
  }

  /** The same text for the same requirements in any order. */
  @Override
  public String toString() {
    return requirements().stream().map(Requirement::text).distinct().sorted().collect(joining(","));
  }
}
