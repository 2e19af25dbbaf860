package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What an adopted child's earlier manager asked for. Taken as Refloat's own last manifest, it makes
 * the merge remove what the resource omits, and leave what other controllers wrote.
 */
final class Inheritance {

  static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private static final Pattern APPLIERS =
      Pattern.compile(
          "kubectl|kubectl-(client-side-apply|create|replace|last-applied)|before-first-apply|helm|helm-controller"
              + "|kustomize-controller|argocd-(application-)?controller");

  /** These keep a tool from deleting the child once it has left that tool's manifests. */
  private static final List<String> PRUNE_GUARDS =
      List.of(
          "helm.sh/resource-policy",
          Keys.ARGO_SYNC_OPTIONS,
          Keys.ARGO_COMPARE_OPTIONS,
          "kustomize.toolkit.fluxcd.io/prune");

  private Inheritance() {}

  /**
   * The labels, annotations and spec that the appliers of any object asked for.
   *
   * @param anyApply whether every server-side apply counts; on a child, controllers use it too
   */
  static ObjectNode asked(JsonNode child, boolean anyApply) {
    JsonNode noted =
        Json.withoutNulls(
            Json.parseIfValid(child.at("/metadata/annotations").path(LAST_APPLIED).asText()));
    JsonNode asked = noted.isObject() ? noted : Json.object();
    for (JsonNode entry : Json.items(child.at("/metadata/managedFields"))) {
      String manager = entry.path("manager").asText();
      // kubectl's note is exact, whereas its entry includes all that the server defaulted.
      // kubectl rollout undo updates under the name that server-side apply has.
      boolean undo = manager.equals("kubectl") && !entry.path("operation").asText().equals("Apply");
      if ((APPLIERS.matcher(manager).matches()
              || (anyApply && entry.path("operation").asText().equals("Apply")))
          && !undo
          && !(noted.isObject() && manager.equals("kubectl-client-side-apply"))) {
        JsonNode owned = extract(child, entry.path("fieldsV1"));
        if (entry.path("operation").asText().equals("Update")) {
          // Perhaps defaulted from an earlier image tag; defaulting it anew would restart the pods.
          owned
              .findParents("imagePullPolicy")
              .forEach(container -> ((ObjectNode) container).remove("imagePullPolicy"));
        }
        asked = Merge.of(asked, Json.object(), owned);
      }
    }
    ObjectNode inherited = Json.copy(asked).retain("metadata", "spec");
    inherited.withObjectProperty("metadata").retain("labels", "annotations");
    return inherited;
  }

  /** Whether that entry of the managed fields is of a tool that applies manifests. */
  static boolean isApplier(JsonNode entry) {
    return APPLIERS.matcher(entry.path("manager").asText()).matches()
        || entry.path("operation").asText().equals("Apply");
  }

  static JsonNode of(JsonNode child) {
    ObjectNode inherited = asked(child, false);
    inherited.withObject("/metadata/annotations").put(LAST_APPLIED, "").remove(PRUNE_GUARDS);
    // Whoever wrote them: with these Helm would take the child for its own again.
    inherited
        .withObject("/metadata/annotations")
        .put("meta.helm.sh/release-name", "")
        .put("meta.helm.sh/release-namespace", "");
    inherited.withObject("/metadata/labels").remove(PRUNE_GUARDS);
    inherited.withObject("/spec/template/metadata/annotations").remove(Restart.KEY);
    return withoutEmptyObjects(inherited);
  }

  /** The live values at the places that a set of managed fields names. */
  private static JsonNode extract(JsonNode live, JsonNode fields) {
    if (fields.isEmpty()) {
      return live.deepCopy();
    }
    if (live.isArray()) {
      List<JsonNode> items = new ArrayList<>();
      for (JsonNode item : live) {
        fields.forEachEntry(
            (name, inner) -> {
              JsonNode key =
                  name.startsWith("k:") ? Json.parse(name.substring(2)) : MissingNode.getInstance();
              if (key.isObject()
                  && key.propertyStream()
                      .allMatch(part -> part.getValue().equals(item.path(part.getKey())))) {
                items.add(Json.copy(extract(item, inner)).setAll(Json.copy(key)));
              }
            });
      }
      return Json.array(items);
    }
    ObjectNode values = Json.object();
    fields.forEachEntry(
        (name, inner) -> {
          if (name.startsWith("f:") && live.has(name.substring(2))) {
            JsonNode value = live.path(name.substring(2));
            // An object that is named without its fields was empty then; what it holds now is
            // others'.
            boolean filledByOthers =
                inner.isEmpty()
                    && Set.of("f:resources", "f:securityContext", "f:annotations").contains(name);
            values.set(name.substring(2), filledByOthers ? Json.object() : extract(value, inner));
          }
        });
    return values;
  }

  /** An empty object asks for nothing, and must not take with it what others have put in since. */
  private static JsonNode withoutEmptyObjects(JsonNode node) {
    node.forEach(Inheritance::withoutEmptyObjects);
    if (node instanceof ObjectNode object) {
      object.removeIf(value -> value.isObject() && value.isEmpty());
    }
    return node;
  }
}
