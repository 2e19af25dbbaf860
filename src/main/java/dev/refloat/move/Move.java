package dev.refloat.move;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.observe.snapshot.Child;

/** One step of moving in or out. A write fails if its object has changed since it was read. */
public sealed interface Move {
  /** What it does, in the imperative. */
  String says();

  record PatchChild(String says, Meta child, ObjectNode metadata) implements Move {}

  /** Gives a closed child the strategy that its resource asked for. */
  record OpenChild(String says, Child child) implements Move {}

  record CreateResource(String says, JsonNode resource) implements Move {}

  /** Asks the operator for other immutable fields. It is undone if they are held. */
  record ChangeResource(String says, JsonNode before, JsonNode after) implements Move {}

  record DeleteResource(String says, Meta resource) implements Move {}

  /** Leaves a record for the operator, which finishes any recreate that it finds. */
  record Recreate(String says, JsonNode record, JsonNode replacement) implements Move {}

  record Wait(String says) implements Move {}
}
