package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Immutables;
import dev.refloat.workload.render.Manifest;
import java.util.List;
import java.util.Optional;

/**
 * The native manifest that a workload returns to. The server takes it only if the immutable fields
 * are equal to the letter, claim template labels included, whereas the operator goes by meaning.
 */
record Destination(Manifest manifest) {
  private static final String CLAIMS = "volumeClaimTemplates";

  static Destination of(Kind kind, JsonNode object) {
    return new Destination(new Manifest(kind, Json.withoutNulls(object)));
  }

  /** The immutable fields that mean something else in that spec. */
  List<String> differencesFrom(JsonNode spec) {
    Manifest other = new Manifest(manifest.kind(), Json.object().set("spec", spec));
    return Immutables.changes(other, manifest, spec);
  }

  /** The immutable fields that mean the same in that spec, and are written otherwise. */
  List<String> spellingsUnlike(JsonNode spec) {
    return List.of("selector", CLAIMS).stream()
        .filter(field -> !spelling(field, spec).equals(spelling(field, manifest.spec())))
        .toList();
  }

  /** The resource, asking for these immutable fields. */
  JsonNode askedOf(JsonNode resource, List<String> fields) {
    ObjectNode changed = Json.copy(resource);
    ObjectNode spec = changed.withObjectProperty("spec");
    // Neither is valid without the labels or the mounts that go with it.
    if (fields.contains("selector")
        || !ClaimTemplate.names(ClaimTemplate.allOf(spec))
            .equals(ClaimTemplate.names(manifest.claimTemplates()))) {
      Json.assign(spec, "template", manifest.template().node());
    }
    fields.forEach(field -> Json.assign(spec, field, manifest.spec().path(field)));
    return changed;
  }

  AdoptionStep recreate(AdoptionState state, Child child, List<String> fields) {
    ObjectNode old = Children.reborn(child.opened().object());
    ObjectNode replacement = Children.ownedBy(old, Optional.empty());
    fields.forEach(
        field ->
            Json.assign(
                replacement.withObjectProperty("spec"), field, manifest.spec().path(field)));
    String why = "match its " + String.join(" and ", fields) + " to the manifest";
    RecreatePlan plan =
        new RecreatePlan(
            child.meta().annotation(Keys.RESOURCE_UID).orElse(""),
            manifest.digest(),
            why,
            child.uid(),
            old,
            replacement,
            null,
            null,
            false);
    return new AdoptionStep.Recreate(
        "have " + state.title() + " recreated around its pods, to " + why,
        RecreateRecord.object(state.kind(), plan, Optional.empty()),
        replacement);
  }

  private static JsonNode spelling(String field, JsonNode spec) {
    if (!field.equals(CLAIMS)) {
      return withoutEmpties(Json.copy(spec.path(field)));
    }
    return Json.array(
        Json.items(spec.path(CLAIMS)).stream()
            .map(
                template -> {
                  ObjectNode letter =
                      Json.copy(template.path("metadata"))
                          .retain("name", "namespace", "labels", "annotations", "finalizers");
                  letter.setAll(Json.copy(template.path("spec")).retain("accessModes", "selector"));
                  return withoutEmpties(letter);
                })
            .toList());
  }

  private static JsonNode withoutEmpties(JsonNode node) {
    node.forEach(Destination::withoutEmpties);
    if (node instanceof ObjectNode object) {
      object.removeIf(value -> value.isContainerNode() && value.isEmpty());
    }
    return node;
  }
}
