package dev.refloat.workload.render;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The changes that a recreate made and that running pods do not have yet, since no revision shows
 * them. Noted on the child until the last pod is replaced. This is a stored format.
 *
 * @param added names of claim templates
 * @param removed names of claim templates
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Replacing(List<String> added, List<String> removed, boolean serviceName) {
  public static final Replacing NOTHING = new Replacing(List.of(), List.of(), false);

  public Replacing {
    added = requireNonNullElse(added, List.<String>of()).stream().distinct().sorted().toList();
    removed = requireNonNullElse(removed, List.<String>of()).stream().distinct().sorted().toList();
  }

  public static Replacing notedOn(Meta child) {
    try {
      return child
          .annotation(Keys.REPLACING)
          .map(note -> Json.read(Json.copy(Json.parse(note)), Replacing.class))
          .orElse(NOTHING);
    } catch (IllegalArgumentException garbled) {
      return NOTHING;
    }
  }

  public static Replacing between(JsonNode specBefore, JsonNode specAfter) {
    List<String> before = ClaimTemplate.names(ClaimTemplate.allOf(specBefore));
    List<String> after = ClaimTemplate.names(ClaimTemplate.allOf(specAfter));
    return new Replacing(
        without(after, before),
        without(before, after),
        !specBefore.path("serviceName").asText().equals(specAfter.path("serviceName").asText()));
  }

  /** With a further change on top, which may undo parts of this one. */
  public Replacing then(Replacing next) {
    return new Replacing(
        Stream.concat(without(added, next.removed).stream(), next.added.stream()).toList(),
        Stream.concat(without(removed, next.added).stream(), next.removed.stream()).toList(),
        serviceName || next.serviceName);
  }

  /** The part of this change that does not merely undo an unfinished one. */
  public Replacing beyondUndoing(Replacing unfinished) {
    return new Replacing(
        without(added, unfinished.removed), without(removed, unfinished.added), serviceName);
  }

  public boolean changesClaims() {
    return !added.isEmpty() || !removed.isEmpty();
  }

  /** The value of the annotation; empty if there is nothing to note. */
  public Optional<String> note() {
    return equals(NOTHING) ? Optional.empty() : Optional.of(Json.write(Json.tree(this)));
  }

  private static List<String> without(List<String> all, List<String> some) {
    return all.stream().filter(name -> !some.contains(name)).toList();
  }
}
