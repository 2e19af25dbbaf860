package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.workload.Child;

/** One step of moving in or out. A write fails if its object has changed since it was read. */
public sealed interface AdoptionStep {
  /** What it does, in the imperative. */
  String says();

  record PatchChild(String says, Meta child, ObjectNode metadata) implements AdoptionStep {}

  /** Replaces a closed child with this one, whose strategy is no longer Refloat's. */
  record OpenChild(String says, Child child) implements AdoptionStep {}

  record PatchPod(String says, Meta pod, ObjectNode metadata) implements AdoptionStep {}

  record CreateResource(String says, JsonNode resource) implements AdoptionStep {}

  /** Asks the operator for other immutable fields. It is undone if they are held. */
  record ChangeResource(String says, JsonNode before, JsonNode after) implements AdoptionStep {}

  record DeleteResource(String says, Meta resource) implements AdoptionStep {}

  /** Leaves a record for the operator, which finishes any recreate that it finds. */
  record Recreate(String says, JsonNode record, JsonNode replacement) implements AdoptionStep {}

  record Wait(String says) implements AdoptionStep {}
}
