package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What others have written to a child since Refloat last did, by its managed fields. */
public record ForeignWrites(JsonNode child) {
  /** Whether somebody has set the very field by which the child is closed. */
  public boolean setStrategy(Closure closure) {
    String field =
        closure instanceof Closure.Partition
            ? "f:updateStrategy/f:rollingUpdate/f:partition"
            : closure instanceof Closure.OnDelete ? "f:updateStrategy/f:type" : "f:paused";
    return since().anyMatch(entry -> !entry.at("/fieldsV1/f:spec/" + field).isMissingNode());
  }

  /**
   * When a manifest with a template was last applied. A restart, by kubectl or Reloader, is none.
   */
  public Optional<Instant> templateApplied() {
    return since()
        .filter(
            entry -> Inheritance.isApplier(entry) && entry.at("/fieldsV1/f:spec").has("f:template"))
        .map(ForeignWrites::time)
        .max(Comparator.naturalOrder());
  }

  private Stream<JsonNode> since() {
    List<JsonNode> entries = Json.items(child.at("/metadata/managedFields"));
    Predicate<JsonNode> ours = entry -> entry.path("manager").asText().equals(Keys.FIELD_MANAGER);
    Instant last =
        entries.stream()
            .filter(ours)
            .map(ForeignWrites::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    return entries.stream().filter(ours.negate()).filter(entry -> !time(entry).isBefore(last));
  }

  private static Instant time(JsonNode entry) {
    return Meta.time(entry.path("time")).orElse(Instant.EPOCH);
  }
}
