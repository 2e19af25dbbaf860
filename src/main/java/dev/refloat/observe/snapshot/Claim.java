package dev.refloat.observe.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;

/** A PersistentVolumeClaim, whoever's it is. */
public record Claim(Meta meta, JsonNode object) {
  public static Claim of(JsonNode claim) {
    return new Claim(Meta.of(claim), Json.copy(claim).retain("spec", "status"));
  }

  public JsonNode spec() {
    return object.path("spec");
  }

  public boolean bound() {
    return object.at("/status/phase").asText().equals("Bound");
  }
}
