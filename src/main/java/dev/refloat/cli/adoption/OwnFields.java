package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.RefloatSpec;
import dev.refloat.cli.manifest.Document;
import dev.refloat.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Refloat's own fields by workload name, for manifests whose author knows nothing of them. */
public final class OwnFields {
  private record Entry(Document file, JsonNode fields) {}

  private final Map<String, Entry> byName = new LinkedHashMap<>();

  public OwnFields(List<Document> files) {
    for (Document file : files) {
      file.object()
          .forEachEntry(
              (name, fields) -> {
                if (!fields.isObject()) {
                  throw file.problem(
                      "under "
                          + name
                          + " there must be fields, such as recovery: {autoRollback: true}");
                }
                if (byName.put(name, new Entry(file, fields)) != null) {
                  throw file.problem(fields, name + " is given twice");
                }
              });
    }
  }

  /** A misspelt name would leave a workload without the guard that was meant for it. */
  void requireAllAmong(Set<String> workloads) {
    byName.forEach(
        (name, entry) -> {
          if (!workloads.contains(name)) {
            throw entry
                .file()
                .problem(
                    entry.fields(),
                    "the manifests have no StatefulSet or Deployment "
                        + name
                        + "; they have "
                        + new TreeSet<>(workloads));
          }
        });
  }

  /** Each field replaces the workload's own whole. */
  void setOn(ObjectNode workload, Kind kind) {
    String name = workload.at("/metadata/name").asText();
    Entry entry = byName.get(name);
    if (entry == null) {
      return;
    }
    Optional<String> problem = problem(Json.withoutNulls(entry.fields()), kind);
    if (problem.isPresent()) {
      throw entry.file().problem(entry.fields(), name + ": " + problem.get());
    }
    if (!(workload.path("spec") instanceof ObjectNode spec)) {
      throw entry.file().problem(entry.fields(), name + " has no spec");
    }
    spec.setAll(Json.copy(Json.withoutNulls(entry.fields())));
  }

  private static Optional<String> problem(JsonNode fields, Kind kind) {
    // A Deployment has the deadline natively.
    List<String> known =
        Stream.concat(RefloatSpec.fields(kind).stream(), Stream.of("progressDeadlineSeconds"))
            .distinct()
            .toList();
    RefloatSpec own = RefloatSpec.of(kind, fields);
    return Stream.concat(
            Json.keys(fields).stream().filter(field -> !known.contains(field)),
            own.unknownFields().stream().map(field -> field.substring("spec.".length())))
        .findFirst()
        .map(
            field ->
                "a "
                    + kind.managedKind()
                    + " has no field "
                    + field
                    + " of Refloat's; it has "
                    + String.join(", ", known))
        .or(() -> own.mistakes().stream().findFirst());
  }
}
