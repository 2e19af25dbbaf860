package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;

/** A resource as the controller of its child or record. */
public record ResourceOwner(Kind kind, String name, String uid) {
  public JsonNode reference() {
    return Json.object()
        .put("apiVersion", Kind.API_VERSION)
        .put("kind", kind.managedKind())
        .put("name", name)
        .put("uid", uid)
        .put("controller", true)
        .put("blockOwnerDeletion", true);
  }
}
