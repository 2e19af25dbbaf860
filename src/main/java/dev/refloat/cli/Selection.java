package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cli.manifest.Document;
import dev.refloat.cli.manifest.Documents;
import dev.refloat.json.Json;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which workloads a command is about: by TYPE/NAME, or those in files. */
final class Selection {
  @Parameters(paramLabel = "TYPE/NAME", description = "Such as msts/db or mdeploy/web.")
  List<String> targets = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "The workloads in a file, a folder or - (standard input).")
  List<String> files = new ArrayList<>();

  /** A workload's place in the cluster. */
  record Chosen(Kind kind, String namespace, String name) {
    static Chosen of(Kind kind, Meta meta) {
      return new Chosen(kind, meta.namespace(), meta.name());
    }
  }

  boolean isEmpty() {
    return targets.isEmpty() && files.isEmpty();
  }

  List<Chosen> resolve(InputStream in, ClusterOptions cluster, String namespace) {
    List<Chosen> chosen = new ArrayList<>();
    targets.stream()
        .map(Selection::target)
        .forEach(target -> chosen.add(new Chosen(target.kind(), namespace, target.name())));
    for (Document document : Documents.flatten(Documents.read(files, in))) {
      Stream.of(Kind.values())
          .filter(kind -> isOurs(document, kind) || isNative(document, kind))
          .forEach(kind -> chosen.add(place(document, kind, cluster, namespace)));
    }
    if (chosen.isEmpty()) {
      throw files.isEmpty()
          ? Failure.misuse("name a workload, such as msts/db, or give -f")
          : new Failure("the files hold no StatefulSet, Deployment or resource of Refloat's");
    }
    return chosen.stream().distinct().toList();
  }

  // Not by a converter: picocli takes an optional word that does not convert for an unknown one.
  private static Target target(String word) {
    try {
      return Target.parse(word);
    } catch (CommandLine.TypeConversionException e) {
      throw Failure.misuse(String.valueOf(e.getMessage()));
    }
  }

  static boolean isOurs(Document document, Kind kind) {
    return is(document, Kind.API_VERSION, kind.managedKind());
  }

  static boolean isNative(Document document, Kind kind) {
    return is(document, "apps/v1", kind.nativeKind());
  }

  private static boolean is(Document document, String apiVersion, String kind) {
    return document.object().path("apiVersion").asText().equals(apiVersion)
        && document.object().path("kind").asText().equals(kind);
  }

  /** As for kubectl, a namespace in the file wins over the context's, and must agree with -n. */
  static Chosen place(Document document, Kind kind, ClusterOptions cluster, String namespace) {
    JsonNode meta = Json.withoutNulls(document.object().path("metadata"));
    String where = document.source() + ":" + document.line() + ": ";
    String own = meta.path("namespace").asText();
    if (meta.path("name").asText().isEmpty()) {
      throw new Failure(where + "the workload has no metadata.name");
    }
    if (!own.isEmpty() && cluster.namespace.isPresent() && !own.equals(namespace)) {
      throw new Failure(where + "its namespace is " + own + ", but -n says " + namespace);
    }
    return new Chosen(kind, own.isEmpty() ? namespace : own, meta.path("name").asText());
  }
}
