package dev.refloat.crd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds what a CRD takes away from the users of an earlier one. In doubt, a change breaks. */
final class BreakingChanges {
  private final List<String> found = new ArrayList<>();

  private BreakingChanges() {}

  /** Each as "place: change". */
  static List<String> between(JsonNode released, JsonNode current) {
    BreakingChanges changes = new BreakingChanges();
    changes.ofCrd(released.path("spec"), current.path("spec"));
    return changes.found;
  }

  private void ofCrd(JsonNode old, JsonNode now) {
    String kind = old.at("/names/kind").asText();
    for (String name : List.of("group", "scope")) {
      same(kind, name, old, now);
    }
    for (String name : List.of("kind", "listKind", "plural", "singular")) {
      same(kind, name, old.path("names"), now.path("names"));
    }
    kept(kind, "short name", old.at("/names/shortNames"), now.at("/names/shortNames"));
    kept(kind, "category", old.at("/names/categories"), now.at("/names/categories"));
    for (JsonNode version : old.path("versions")) {
      String place = kind + " " + version.path("name").asText();
      now.path("versions")
          .valueStream()
          .filter(it -> it.path("name").equals(version.path("name")))
          .filter(it -> it.path("served").asBoolean() || !version.path("served").asBoolean())
          .findFirst()
          .ifPresentOrElse(
              it -> ofVersion(place, version, it), () -> add(place, "version removed"));
    }
  }

  private void ofVersion(String place, JsonNode old, JsonNode now) {
    for (String name : Json.keys(old.path("subresources"))) {
      if (!old.path("subresources").path(name).equals(now.path("subresources").path(name))) {
        add(place, "subresource " + name + " removed or changed");
      }
    }
    Function<JsonNode, String> column =
        it -> it.path("name").asText() + " (" + it.path("jsonPath").asText() + ")";
    missing(old.path("additionalPrinterColumns"), now.path("additionalPrinterColumns"), column)
        .forEach(lost -> add(place, "printer column " + lost + " removed"));
    ofSchema(place + " ", old.at("/schema/openAPIV3Schema"), now.at("/schema/openAPIV3Schema"));
  }

  private void ofSchema(String place, JsonNode old, JsonNode now) {
    if (now.isMissingNode()) {
      add(place, "field removed");
      return;
    }
    Set<String> keywords = new TreeSet<>(Json.keys(old));
    keywords.addAll(Json.keys(now));
    for (String keyword : keywords) {
      if (!old.path(keyword).equals(now.path(keyword))) {
        ofKeyword(place, keyword, old, now);
      }
    }
  }

  private void ofKeyword(String place, String keyword, JsonNode oldSchema, JsonNode newSchema) {
    JsonNode old = oldSchema.path(keyword);
    JsonNode now = newSchema.path(keyword);
    boolean breaks =
        switch (keyword) {
          case "description" -> false;
          case "properties" -> {
            old.forEachEntry((name, field) -> ofSchema(place + "." + name, field, now.path(name)));
            Json.keys(now).stream()
                .filter(name -> !old.has(name) && now.path(name).has("default"))
                .forEach(name -> add(place + "." + name, "new field has a default"));
            yield false;
          }
          case "items", "additionalProperties" -> {
            if (old.isObject()) {
              ofSchema(place + "[]", old, now);
            }
            yield !old.isObject();
          }
          case "required" -> {
            missing(now, old, JsonNode::asText).forEach(it -> add(place, it + " is now required"));
            yield false;
          }
          case "x-kubernetes-validations" -> {
            missing(now, old, rule -> rule.path("rule").asText())
                .forEach(rule -> add(place, "new CEL rule " + rule));
            yield false;
          }
          case "enum" ->
              !now.isMissingNode()
                  && (old.isMissingNode() || !missing(old, now, JsonNode::toString).isEmpty());
          case "maximum", "maxLength", "maxItems", "maxProperties" ->
              now.asDouble(Double.MAX_VALUE) < old.asDouble(Double.MAX_VALUE);
          case "minimum", "minLength", "minItems", "minProperties" ->
              now.asDouble(-Double.MAX_VALUE) > old.asDouble(-Double.MAX_VALUE);
          case "pattern", "format", "not" -> !now.isMissingNode();
          case "nullable", "x-kubernetes-preserve-unknown-fields" ->
              old.asBoolean() && !now.asBoolean();
          default -> true;
        };
    if (breaks) {
      same(place, keyword, oldSchema, newSchema);
    }
  }

  private void same(String place, String field, JsonNode old, JsonNode now) {
    if (!old.path(field).equals(now.path(field))) {
      add(place, "%s was %s, is %s".formatted(field, shown(old, field), shown(now, field)));
    }
  }

  private static String shown(JsonNode object, String field) {
    return object.has(field) ? Json.write(object.path(field)) : "unset";
  }

  private void kept(String place, String what, JsonNode old, JsonNode now) {
    missing(old, now, JsonNode::asText).forEach(it -> add(place, what + " " + it + " removed"));
  }

  private static List<String> missing(
      JsonNode items, JsonNode from, Function<JsonNode, String> key) {
    List<String> present = from.valueStream().map(key).toList();
    return items.valueStream().map(key).filter(it -> !present.contains(it)).toList();
  }

  private void add(String place, String change) {
    found.add(place.strip() + ": " + change);
  }
}
