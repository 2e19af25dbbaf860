package dev.refloat.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.ClosedChild;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.ResourceOwner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The changed copies of a child that the planner asks for. {@link Children} has the reasons.
 *
 * @param <C> the child
 */
public interface ChildCopies<C extends ChildCopies<C>> {
  JsonNode object();

  C copy(JsonNode changed);

  default C updated(Manifest wanted, boolean restoreTemplate) {
    return copy(Children.updated(object(), wanted, restoreTemplate));
  }

  default C reborn() {
    return copy(Children.reborn(object()));
  }

  default C withFields(Manifest wanted, List<String> fields) {
    return copy(Children.withFields(object(), wanted, fields));
  }

  default C succeeding(PodTemplate oldTemplate, Manifest oldManifest) {
    return copy(Children.succeeding(object(), oldTemplate.node(), oldManifest));
  }

  default C ownedBy(Optional<ResourceOwner> resource) {
    return copy(Children.ownedBy(object(), resource));
  }

  default C annotated(String key, String value) {
    return copy(Children.annotated(object(), key, value));
  }

  default C annotated(String key, Optional<String> value) {
    return value.map(text -> annotated(key, text)).orElseGet(() -> withoutAnnotation(key));
  }

  default C annotated(Map<String, String> annotations) {
    return edited(child -> annotations.forEach(child.withObject("/metadata/annotations")::put));
  }

  default C withoutAnnotation(String key) {
    return copy(Children.withoutAnnotation(object(), key));
  }

  default C withoutLabel(String key) {
    return edited(child -> child.withObject("/metadata/labels").remove(key));
  }

  default C retainingClaims() {
    return copy(Children.withWhenDeleted(object(), "Retain"));
  }

  default C closedWith(Closure closure) {
    return copy(ClosedChild.closed(object(), closure));
  }

  default C interim(PodTemplate inForce, int replicas) {
    return copy(Children.interim(object(), inForce.node(), replicas));
  }

  default C pastInterim(C target) {
    return copy(Children.pastInterim(object(), target.object()));
  }

  /** With no note of it as asked for: for what the server made of a template. */
  default C withTemplate(PodTemplate template) {
    return edited(child -> child.withObjectProperty("spec").set("template", template.node()));
  }

  default C withReplicas(int replicas) {
    return edited(child -> child.withObjectProperty("spec").put("replicas", replicas));
  }

  /** Spelt out, since the server leaves out a false. */
  default C withPaused(boolean paused) {
    return edited(child -> child.withObjectProperty("spec").put("paused", paused));
  }

  /** To ask what it would own in the place of the child that has this UID. */
  default C withUid(String uid) {
    return edited(child -> child.withObjectProperty("metadata").put("uid", uid));
  }

  default C withGeneratedName(String prefix) {
    return edited(
        child -> child.withObjectProperty("metadata").put("generateName", prefix).remove("name"));
  }

  /** As JSON. */
  default long bytes() {
    return Json.write(object()).getBytes(UTF_8).length;
  }

  private C edited(Consumer<ObjectNode> edit) {
    ObjectNode changed = Json.copy(object());
    edit.accept(changed);
    return copy(changed);
  }
}
