package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.Request;

/** Applies the kinds of patch that Refloat sends, as the API server would. */
final class Patches {
  private Patches() {}

  static ObjectNode apply(ObjectNode object, Request request) {
    if (request.body().at("/1/path").asText().equals("/spec/template")) {
      ObjectNode changed = Json.copy(object);
      changed.withObjectProperty("spec").set("template", request.body().at("/1/value"));
      return changed;
    }
    if (request.body().isArray()) {
      return Json.copy(object).set("status", Json.parse(Json.write(request.body().at("/1/value"))));
    }
    if (request.path().endsWith("/resize")) {
      return Resizing.patched(object, request.body());
    }
    if (!request.contentType().contains("strategic")) {
      return Yaml.merge(object, request.body());
    }
    ObjectNode changed = object;
    for (JsonNode owner : request.body().at("/metadata/ownerReferences")) {
      String uid = owner.path("uid").asText();
      JsonNode before =
          changed
              .at("/metadata/ownerReferences")
              .valueStream()
              .filter(known -> known.path("uid").asText().equals(uid))
              .findFirst()
              .orElse(Json.object());
      changed = Store.withoutOwner(changed, uid);
      changed = owner.has("$patch") ? changed : Store.withOwner(changed, Yaml.merge(before, owner));
    }
    assertThat(changed.at("/metadata/ownerReferences").findValuesAsText("controller"))
        .as("the server allows one controller")
        .filteredOn("true"::equals)
        .hasSizeLessThan(2);
    return changed;
  }
}
