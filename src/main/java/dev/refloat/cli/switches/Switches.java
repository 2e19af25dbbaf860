package dev.refloat.cli.switches;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Reapplied;
import dev.refloat.workload.render.Renderer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The writes that a user's command makes to a resource. The operator makes none of them. */
public record Switches(Api api, Workload workload) {
  // Flux removes the fields of a manager whose name starts with kubectl.
  private static final String MANAGER = "refloat-cli";

  /** The resource as the server would store it after the manifest is applied, by dry run. */
  public static JsonNode tryResource(
      Api api, Kind kind, String namespace, Optional<JsonNode> live, JsonNode manifest) {
    ApiType type = ApiType.resource(kind);
    if (live.isPresent()) {
      return api.send(
          Request.update(
                  type.at(namespace, Meta.of(manifest).name()), Reapplied.of(live.get(), manifest))
              .dryRun());
    }
    ObjectNode fresh = Json.copy(manifest);
    fresh.withObjectProperty("metadata").retain("name", "labels", "annotations");
    return api.send(Request.create(type.in(namespace), fresh).dryRun());
  }

  /** On the resource and not the child, so that it is checked and reported like any other edit. */
  public void restart(Instant now) {
    ObjectNode patch = Json.object();
    patch
        .withObject("/spec/template/metadata/annotations")
        .put("kubectl.kubernetes.io/restartedAt", now.toString());
    patch(ApiType.resource(workload.kind()), workload.meta(), patch);
  }

  /**
   * Fails if the spec has changed since it was read. Returns the resource. The id of a restore that
   * is noted on the child puts that in force.
   */
  public JsonNode setTemplate(PodTemplate template, Optional<String> restoreId) {
    // The resource names ConfigMaps, and never their copies.
    PodTemplate asWritten = new ConfigReferences(template).withSources();
    ObjectNode node = Json.copy(asWritten.node());
    List<JsonNode> operations = new ArrayList<>();
    operations.add(
        Json.object()
            .put("op", "test")
            .put("path", "/metadata/generation")
            .put("value", workload.meta().generation()));
    if (!workload.options().priorityClassName().isEmpty()) {
      // That field would win over the template's.
      node.withObjectProperty("spec").remove("priorityClassName");
      operations.add(
          Json.object()
              .put("op", "replace")
              .put("path", "/spec/priorityClassName")
              .put("value", template.priorityClassName()));
    }
    operations.add(
        Json.object().put("op", "replace").put("path", "/spec/template").set("value", node));
    if (workload.meta().annotations().isEmpty()) {
      operations.add(
          Json.object()
              .put("op", "add")
              .put("path", "/metadata/annotations")
              .set("value", Json.object()));
    }
    operations.add(
        Json.object()
            .put("op", "add")
            .put("path", "/metadata/annotations/" + Keys.UNDONE_TO.replace("/", "~1"))
            .put("value", Renderer.withCopies(workload, asWritten).digest()));
    restoreId.ifPresent(
        id ->
            operations.add(
                Json.object()
                    .put("op", "add")
                    .put("path", "/metadata/annotations/" + Keys.RESTORE.replace("/", "~1"))
                    .put("value", id)));
    return api.send(
        Request.jsonPatch(
                ApiType.resource(workload.kind())
                    .at(workload.meta().namespace(), workload.meta().name()),
                Json.array(operations))
            .with("fieldManager", MANAGER));
  }

  /**
   * Returns false if nothing is being rolled out. A restore is noted in the same write, so that the
   * old template never finds the data as it is.
   */
  public boolean abort(
      RolloutContext context, Child child, PodTemplate good, Optional<ClaimRequest> restore) {
    Manifest rendered = Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete);
    if (!good.equals(rendered.template()) || GoodTemplate.hasOtherChange(context, child)) {
      ObjectNode patch =
          annotation(Keys.FALLBACK, Fallback.ofAbort(good, rendered, workload, null).note());
      restore.ifPresent(
          request -> patch.withObject("/metadata/annotations").put(Keys.RESTORE, request.note()));
      patch(ApiType.child(child.kind()), child.meta(), patch);
      return true;
    }
    restore.ifPresent(request -> annotateChild(child, Keys.RESTORE, request.note()));
    Optional<PodTemplate> before = GoodTemplate.beforeOverwrite(context.snapshot(), child);
    before.ifPresent(template -> setChildTemplate(child, template));
    return before.isPresent();
  }

  /**
   * Takes back what somebody has written to the child's template. Fails if its spec has changed
   * since it was read.
   */
  private void setChildTemplate(Child child, PodTemplate template) {
    JsonNode operations =
        Json.array(
            List.of(
                Json.object()
                    .put("op", "test")
                    .put("path", "/metadata/generation")
                    .put("value", child.meta().generation()),
                Json.object()
                    .put("op", "replace")
                    .put("path", "/spec/template")
                    .<ObjectNode>set("value", template.node())));
    api.send(
        Request.jsonPatch(
                ApiType.child(child.kind()).at(child.meta().namespace(), child.meta().name()),
                operations)
            .with("fieldManager", MANAGER));
  }

  public void retryTemplate(Instant now) {
    ObjectNode patch = Json.object();
    patch.withObject("/spec/recovery").put("retry", now.toString());
    patch(ApiType.resource(workload.kind()), workload.meta(), patch);
  }

  public void annotateResource(String key, @Nullable String value) {
    patch(ApiType.resource(workload.kind()), workload.meta(), annotation(key, value));
  }

  public void annotateChild(Child child, String key, String value) {
    patch(ApiType.child(child.kind()), child.meta(), annotation(key, value));
  }

  public void removeFromChild(Child child, String annotation) {
    patch(ApiType.child(child.kind()), child.meta(), annotation(annotation, null));
  }

  private static ObjectNode annotation(String key, @Nullable String value) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put(key, value);
    return patch;
  }

  private void patch(ApiType type, Meta object, ObjectNode patch) {
    patch.withObjectProperty("metadata").put("uid", object.uid());
    api.send(
        Request.mergePatch(type.at(object.namespace(), object.name()), patch)
            .with("fieldManager", MANAGER));
  }
}
