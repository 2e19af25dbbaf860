package dev.refloat.crd;

import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.refloat.api.Kind;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.json.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** Generates the files in crds/. */
final class Crds {
  private Crds() {}

  static String yaml(Kind kind) throws IOException {
    return YAMLMapper.builder()
        .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
        .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
        .disable(YAMLGenerator.Feature.SPLIT_LINES)
        .build()
        .writeValueAsString(definition(kind))
        .replaceFirst("---\n", "---\n# Generated: mvn test -Dtest=CrdsTest -Dcrds.update\n");
  }

  private static ObjectNode definition(Kind kind) {
    ObjectNode crd =
        Json.object()
            .put("apiVersion", "apiextensions.k8s.io/v1")
            .put("kind", "CustomResourceDefinition");
    crd.putObject("metadata").put("name", kind.crdName());
    ObjectNode spec = crd.putObject("spec").put("group", Kind.GROUP).put("scope", "Namespaced");
    ObjectNode names =
        spec.putObject("names")
            .put("kind", kind.managedKind())
            .put("listKind", kind.managedKind() + "List")
            .put("plural", kind.plural())
            .put("singular", kind.managedKind().toLowerCase(Locale.ROOT));
    names.putArray("shortNames").add(kind.shortName());
    names.putArray("categories").add("refloat");

    ObjectNode version =
        spec.putArray("versions")
            .addObject()
            .put("name", Kind.VERSION)
            .put("served", true)
            .put("storage", true);
    version.putObject("schema").set("openAPIV3Schema", schema(kind));
    version.withObject("/subresources/status");
    version
        .withObject("/subresources/scale")
        .put("specReplicasPath", ".spec.replicas")
        .put("statusReplicasPath", ".status.replicas")
        .put("labelSelectorPath", ".status.selector");
    ArrayNode columns = version.putArray("additionalPrinterColumns");
    column(columns, "Ready", "string", ".status.ready");
    column(columns, "Up-to-date", "integer", ".status.updatedReplicas");
    column(columns, "Status", "string", ".status.conditions[?(@.type==\"Ready\")].reason");
    column(columns, "Age", "date", ".metadata.creationTimestamp");
    column(columns, "Message", "string", ".status.conditions[?(@.type==\"Ready\")].message")
        .put("priority", 1);
    return crd;
  }

  private static ObjectNode column(ArrayNode columns, String name, String type, String path) {
    return columns.addObject().put("name", name).put("type", type).put("jsonPath", path);
  }

  private static ObjectNode schema(Kind kind) {
    ObjectNode root = Json.object().put("type", "object");
    root.put(
        "description",
        "A " + kind.nativeKind() + " whose spec arrives, or whose status says why not.");
    root.putArray("required").add("spec");
    root.putObject("properties").setAll(Map.of("spec", SpecSchema.of(kind), "status", status()));
    if (kind == Kind.STATEFUL_SET) {
      RecordSchema.rule(
          root,
          "self.metadata.name.size() <= 52",
          "metadata.name may have at most 52 characters, or the StatefulSet could create no pods");
    }
    return root;
  }

  private static ObjectNode status() {
    ObjectNode status =
        ModelSchema.of(WorkloadStatus.class, false)
            .put("description", "Where the workload stands.");
    // Without a status, helm --wait would take a new resource for finished.
    status.putObject("default").put("observedGeneration", -1);
    ObjectNode conditions =
        status.withObject("/properties/conditions").put("x-kubernetes-list-type", "map");
    conditions.putArray("x-kubernetes-list-map-keys").add("type");
    conditions.withObjectProperty("items").putArray("required").add("type").add("status");
    return status;
  }
}
