package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The template to return to, noted on the child while another has yet to be fully available. This
 * is a stored format.
 *
 * @param attempt the digest of that other template
 * @param cause why it was given up; null while it is still being tried
 * @param retry the value of {@code recovery.retry} at that time
 * @param aborted the value of the annotation that asked for the rollback, if one did
 */
public record Fallback(
    PodTemplate template,
    String attempt,
    @Nullable String cause,
    @Nullable String retry,
    @Nullable String aborted) {

  public static Optional<Fallback> notedOn(Meta child) {
    JsonNode note = Json.parseIfValid(child.annotation(Keys.FALLBACK).orElse(""));
    return note.path("template").isObject()
        ? Optional.of(
            new Fallback(
                new PodTemplate(note.path("template")),
                note.path("attempt").asText(),
                note.path("cause").textValue(),
                note.path("retry").textValue(),
                note.path("aborted").textValue()))
        : Optional.empty();
  }

  public boolean isFor(Manifest manifest) {
    return attempt.equals(manifest.template().digest());
  }

  /** The value of the annotation. */
  public String note() {
    ObjectNode note =
        Json.object()
            .put("attempt", attempt)
            .put("cause", cause)
            .put("retry", retry)
            .put("aborted", aborted);
    note.removeNulls();
    return Json.write(note.set("template", template.node()));
  }

  /** The note of a rollback that is in force for this manifest. */
  public static Optional<Fallback> inForce(Meta child, Workload workload, Manifest rendered) {
    return notedOn(child).filter(note -> note.isInForce(workload, rendered));
  }

  public boolean isInForce(Workload workload, Manifest rendered) {
    return cause != null
        && isFor(rendered)
        && workload.options().retry().equals(retry)
        && (aborted == null
            || workload.meta().annotation(Keys.ABORTED).equals(Optional.of(aborted)));
  }
}
