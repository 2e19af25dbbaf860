package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The template to return to, noted on the child while another has yet to be fully available. This
 * is a stored format.
 *
 * @param attempt the digest of that other template, or of an aborted edit that has none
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

  private static final String ABORTED = " was aborted.";

  public static Optional<Fallback> notedOn(Meta child) {
    return parse(child.annotation(Keys.FALLBACK).orElse(""));
  }

  /** The copy in status, which outlives the child. */
  public static Optional<Fallback> rememberedBy(Tracking tracking) {
    return Optional.ofNullable(tracking.fallback()).flatMap(Fallback::parse);
  }

  /**
   * The note of an abort. If the edit left the template as it was, the note is for its other
   * changes.
   */
  public static Fallback ofAbort(
      PodTemplate good, Manifest rendered, Workload workload, @Nullable String annotation) {
    return new Fallback(
        good,
        good.equals(rendered.template()) ? rendered.digestOfPods() : rendered.template().digest(),
        "The rollout of " + workload.kind().nativeKind() + " " + workload.meta().name() + ABORTED,
        workload.options().retry(),
        annotation);
  }

  private static Optional<Fallback> parse(String text) {
    JsonNode note = Json.parseIfValid(text);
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

  /** Whether a person gave the rollout up. The stored note tells that only by its cause. */
  public boolean isAbort() {
    return cause != null && cause.matches("The rollout of \\w+ \\S+" + ABORTED);
  }

  public boolean isFor(Manifest manifest) {
    return attempt.equals(manifest.template().digest()) || attempt.equals(manifest.digestOfPods());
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
