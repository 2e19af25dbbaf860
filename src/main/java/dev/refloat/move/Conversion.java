package dev.refloat.move;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Options;
import dev.refloat.json.Json;
import dev.refloat.manifest.Document;
import dev.refloat.manifest.Documents;
import dev.refloat.manifest.Rewriting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns the workloads of a stream, and the autoscalers that point at them, into the other form. */
public final class Conversion {
  static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private static final List<String> SET_BY_THE_SERVER =
      List.of(
          "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink");

  /** The warnings name what could not be converted. */
  public record Result(String yaml, List<String> warnings) {}

  private record Named(Kind kind, String name) {}

  private final Form from;
  private final Form to;
  private final Map<Named, List<JsonNode>> workloads = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final OwnFields fields;

  private Conversion(Form to, List<Document> documents, OwnFields fields) {
    this.fields = fields;
    this.from = to == Form.MANAGED ? Form.NATIVE : Form.MANAGED;
    this.to = to;
    for (Document document : Documents.flatten(documents)) {
      JsonNode object = document.object();
      // Ours too: a stream may be converted in part.
      Form.NATIVE
          .kindOf(object)
          .or(() -> Form.MANAGED.kindOf(object))
          .map(kind -> new Named(kind, object.at("/metadata/name").asText()))
          .ifPresent(
              named -> workloads.computeIfAbsent(named, first -> new ArrayList<>()).add(object));
    }
  }

  public static Result to(Form form, List<Document> documents) {
    return to(form, documents, new OwnFields(List.of()));
  }

  public static Result to(Form form, List<Document> documents, OwnFields fields) {
    Conversion conversion = new Conversion(form, documents, fields);
    fields.requireAllAmong(
        conversion.workloads.keySet().stream().map(Named::name).collect(Collectors.toSet()));
    String yaml = Rewriting.of(documents, conversion::convert);
    return new Result(yaml, List.copyOf(conversion.warnings));
  }

  private JsonNode convert(Document document) {
    JsonNode object = document.object();
    if (from.nearlyFits(object)) {
      warn(
          document,
          "left as it is: \"%s\" of %s is misspelt or no longer served"
              .formatted(object.path("kind").asText(), object.path("apiVersion").asText()));
    }
    return from.kindOf(object)
        .map(kind -> workload(document, kind))
        .or(() -> to.kindOf(object).map(kind -> withFields(Json.copy(object), kind)))
        .or(() -> autoscaler(object))
        .orElse(object);
  }

  private JsonNode workload(Document document, Kind kind) {
    ObjectNode workload = withoutServersPart(document.object());
    to.stamp(workload, kind);
    if (to == Form.NATIVE && workload.path("spec") instanceof ObjectNode spec) {
      foldPriorityClass(spec, document);
      List<String> lost = Options.fields(kind).stream().filter(spec::hasNonNull).toList();
      spec.remove(Options.fields(kind));
      if (!lost.isEmpty()) {
        warn(
            document,
            "left out spec.%s of %s, which a %s does not have"
                .formatted(
                    String.join(", spec.", lost),
                    workload.at("/metadata/name").asText(),
                    kind.nativeKind()));
      }
    }
    return withFields(workload, kind);
  }

  private JsonNode withFields(ObjectNode workload, Kind kind) {
    fields.setOn(workload, kind);
    return workload;
  }

  private void warn(Document document, String words) {
    warnings.add(document.source() + ":" + document.line() + ": " + words);
  }

  /** An export's status and identity are another object's; server-side apply fails on its UID. */
  private static ObjectNode withoutServersPart(JsonNode exported) {
    ObjectNode object = Json.copy(exported);
    if (!object.path("status").isEmpty()) {
      object.remove("status");
    }
    if (object.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove(SET_BY_THE_SERVER.stream().filter(metadata::hasNonNull).toList());
      if (metadata.path("annotations") instanceof ObjectNode annotations) {
        annotations.remove(LAST_APPLIED);
      }
    }
    return object;
  }

  private static void foldPriorityClass(ObjectNode spec, Document document) {
    JsonNode name = spec.remove("priorityClassName");
    if (name == null || name.asText("").isEmpty()) {
      return;
    }
    if (!(spec.at("/template/spec") instanceof ObjectNode pod)) {
      throw document.problem("there is no spec.template.spec to hold spec.priorityClassName");
    }
    pod.set("priorityClassName", name);
  }

  private Optional<JsonNode> autoscaler(JsonNode object) {
    return Autoscalers.aimOf(object, from)
        .filter(aim -> to == Form.NATIVE || setsReplicas(aim, namespace(object)))
        .map(
            aim -> {
              ObjectNode autoscaler = Json.copy(object);
              to.stamp(autoscaler.withObject(aim.pointer()), aim.kind());
              return autoscaler;
            });
  }

  /** Charts often name the namespace in one template and leave it to Helm in the next. */
  private boolean setsReplicas(Autoscalers.Aim aim, String namespace) {
    List<JsonNode> named = workloads.getOrDefault(new Named(aim.kind(), aim.name()), List.of());
    return named.stream()
        .filter(workload -> namespace(workload).equals(namespace))
        .findFirst()
        .or(
            () ->
                named.stream()
                    .filter(workload -> namespace.isEmpty() || namespace(workload).isEmpty())
                    .findFirst())
        .filter(workload -> workload.path("spec").hasNonNull("replicas"))
        .isPresent();
  }

  private static String namespace(JsonNode object) {
    return object.at("/metadata/namespace").asText("");
  }
}
