package dev.refloat.soak.watcher;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A pod as last stored.
 *
 * @param shape as it was created, since a new selector relabels it
 */
record Pod(JsonNode object, Shape shape) {
  String name() {
    return object.at("/metadata/name").asText();
  }

  String uid() {
    return object.at("/metadata/uid").asText();
  }

  /** Of a set's pod. */
  int ordinal() {
    return Integer.parseInt(name().substring(name().lastIndexOf('-') + 1));
  }

  boolean terminating() {
    return object.path("metadata").has("deletionTimestamp");
  }

  boolean healthy() {
    return !terminating() && holds("Ready");
  }

  /** The server marks a pod just before it evicts it. In a soak only Refloat evicts. */
  boolean evicted() {
    return holds("DisruptionTarget");
  }

  private boolean holds(String type) {
    return Workload.condition(object, type).path("status").asText().equals("True");
  }
}
