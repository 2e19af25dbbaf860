package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.cli.manifest.Document;
import dev.refloat.cli.manifest.Documents;
import dev.refloat.cli.manifest.Rewriting;
import dev.refloat.json.Json;
import dev.refloat.workload.Autoscaler;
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

  private final Optional<String> releaseDigest;

  private Conversion(Form to, List<Document> documents, OwnFields fields, boolean asRelease) {
    this.releaseDigest = asRelease ? Optional.of(digest(documents)) : Optional.empty();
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
    return to(form, documents, fields, false);
  }

  /** As a release, each resource gets a digest of all the documents. */
  public static Result to(
      Form form, List<Document> documents, OwnFields fields, boolean asRelease) {
    Conversion conversion = new Conversion(form, documents, fields, asRelease);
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
        .or(() -> autoscaler(document))
        .orElse(object);
  }

  private JsonNode workload(Document document, Kind kind) {
    ObjectNode workload = withoutServersPart(document.object());
    to.stamp(workload, kind);
    if (to == Form.NATIVE && workload.path("spec") instanceof ObjectNode spec) {
      foldPriorityClass(spec, document);
      spec.remove(RefloatSpec.RELEASE_DIGEST);
      List<String> lost = RefloatSpec.fields(kind).stream().filter(spec::hasNonNull).toList();
      spec.remove(RefloatSpec.fields(kind));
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
    if (workload.path("spec") instanceof ObjectNode spec) {
      releaseDigest.ifPresent(digest -> spec.put(RefloatSpec.RELEASE_DIGEST, digest));
    }
    return workload;
  }

  /**
   * Of a Secret only the keys count: whoever may read a resource must not be able to test a guess.
   */
  private static String digest(List<Document> documents) {
    List<JsonNode> objects = new ArrayList<>();
    for (Document document : Documents.flatten(documents)) {
      ObjectNode object = Json.copy(document.object());
      for (String field : List.of("data", "stringData")) {
        if (object.path("kind").asText().equals("Secret")
            && object.path(field) instanceof ObjectNode values) {
          Json.keys(values).forEach(values::putNull);
        }
      }
      objects.add(object);
    }
    return Json.digest(Json.array(objects));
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

  private Optional<JsonNode> autoscaler(Document document) {
    JsonNode object = document.object();
    return Autoscaler.of(object)
        .filter(aim -> aim.ofResource() == (from == Form.MANAGED) && !Form.isHook(object))
        .filter(
            aim ->
                to == Form.NATIVE
                    || target(aim, namespace(object))
                        .filter(workload -> follows(document, aim, workload))
                        .isPresent())
        .map(
            aim -> {
              ObjectNode autoscaler = Json.copy(object);
              to.stamp(autoscaler.withObject(aim.type().target()), aim.kind());
              return autoscaler;
            });
  }

  /** A vertical one wants the topmost owner that has a scale, and an Orphan child has no owner. */
  private boolean follows(Document autoscaler, Autoscaler aim, JsonNode workload) {
    if (!aim.vertical()) {
      return workload.path("spec").hasNonNull("replicas");
    }
    ObjectNode converted = Json.copy(workload);
    fields.setOn(converted, aim.kind());
    String policy = converted.at("/spec/deletionPolicy").asText("");
    Meta meta = Meta.of(workload);
    if (policy.isEmpty() && (meta.flagged(Keys.ADOPT) || meta.flagged(Keys.ADOPTED))) {
      return false;
    }
    if (policy.isEmpty()) {
      warn(
          autoscaler,
          "the VerticalPodAutoscaler now points at %s %s, which is wrong if that adopts a live workload. Set its deletionPolicy, to Orphan or Delete"
              .formatted(aim.kind().managedKind(), aim.workload()));
    }
    return !policy.equals(RefloatSpec.DeletionPolicy.Orphan.name());
  }

  /** Charts often name the namespace in one template and leave it to Helm in the next. */
  private Optional<JsonNode> target(Autoscaler aim, String namespace) {
    List<JsonNode> named = workloads.getOrDefault(new Named(aim.kind(), aim.workload()), List.of());
    return named.stream()
        .filter(workload -> namespace(workload).equals(namespace))
        .findFirst()
        .or(
            () ->
                named.stream()
                    .filter(workload -> namespace.isEmpty() || namespace(workload).isEmpty())
                    .findFirst());
  }

  private static String namespace(JsonNode object) {
    return object.at("/metadata/namespace").asText("");
  }
}
