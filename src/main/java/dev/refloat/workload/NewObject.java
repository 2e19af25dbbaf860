package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;

/** An object that is to be created. */
public interface NewObject {
  JsonNode object();

  static NewObject of(JsonNode object) {
    return new Rendered(object);
  }

  /** One that has no type of its own. */
  record Rendered(@Override JsonNode object) implements NewObject {}
}
