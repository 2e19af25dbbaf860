package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Resource to manifest. Any change of its output can restart users' pods on upgrade. */
public final class Renderer {
  // Keys by which a tool tracks the resource: on the child they would make it that tool's too.
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "(argocd\\.argoproj\\.io|[^/]*\\.toolkit\\.fluxcd\\.io|meta\\.helm\\.sh"
              + "|deployment\\.kubernetes\\.io|applyset\\.kubernetes\\.io|refloat\\.dev)/.*"
              + "|kubectl\\.kubernetes\\.io/last-applied-configuration");

  private Renderer() {}

  public static Manifest render(Workload workload, RefloatSpec.DeletionPolicy policy) {
    ObjectNode content = Json.object();
    content.set("metadata", metadata(workload.meta(), policy));
    content.set("spec", spec(workload));
    return new Manifest(workload.kind(), content);
  }

  /** The template, with the copies that status names for {@code rollout.configMaps}. */
  public static PodTemplate withCopies(Workload workload, PodTemplate template) {
    Map<String, String> copies = new TreeMap<>(workload.config().copies());
    copies.keySet().retainAll(workload.options().rollout().configMaps());
    return new ConfigReferences(template).withCopies(copies);
  }

  private static ObjectNode metadata(Meta resource, RefloatSpec.DeletionPolicy policy) {
    ObjectNode labels = passing(resource.labels()).put(Keys.MANAGED, "true");
    ObjectNode annotations = passing(resource.annotations()).put(Keys.RESOURCE_UID, resource.uid());
    if (policy == RefloatSpec.DeletionPolicy.Orphan && labels.has(Keys.INSTANCE)) {
      // Argo CD may track by this label, and would prune an ownerless child that is not in Git.
      annotations.put(Keys.ARGO_SYNC_OPTIONS, "Prune=false,Delete=false");
      annotations.put(Keys.ARGO_COMPARE_OPTIONS, "IgnoreExtraneous");
    }
    return Json.object().setAll(Map.of("labels", labels, "annotations", annotations));
  }

  private static ObjectNode passing(Map<String, String> entries) {
    ObjectNode passed = Json.object();
    entries.forEach(
        (key, value) -> {
          if (!BOOKKEEPING.matcher(key).matches()) {
            passed.put(key, value);
          }
        });
    return passed;
  }

  private static ObjectNode spec(Workload workload) {
    ObjectNode spec = Json.copy(workload.spec()).remove(RefloatSpec.fields(workload.kind()));
    if (!workload.config().copies().isEmpty()) {
      Json.assign(
          spec, "template", withCopies(workload, new PodTemplate(spec.path("template"))).node());
    }
    String priorityClass = workload.options().priorityClassName();
    if (!priorityClass.isEmpty()) {
      spec.withObject("/template/spec").put("priorityClassName", priorityClass);
    }
    if (workload.kind() == Kind.STATEFUL_SET) {
      ObjectNode strategy = spec.withObjectProperty("updateStrategy");
      if (defaultToRolling(strategy)) {
        // With no rollingUpdate block, a deleted pod may return on the old revision.
        ObjectNode rolling = strategy.withObjectProperty("rollingUpdate");
        rolling.put("partition", rolling.path("partition").asInt(0));
      }
    } else if (spec.path("strategy") instanceof ObjectNode strategy) {
      defaultToRolling(strategy);
    }
    return spec;
  }

  /** Spells out the default type, and tells whether the strategy is RollingUpdate. */
  private static boolean defaultToRolling(ObjectNode strategy) {
    if (strategy.path("type").asText().isEmpty()) {
      strategy.put("type", "RollingUpdate");
    }
    if (!strategy.path("type").asText().equals("RollingUpdate")) {
      strategy.remove("rollingUpdate");
      return false;
    }
    return true;
  }
}
