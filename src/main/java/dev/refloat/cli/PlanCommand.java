package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.inspect.Preview;
import dev.refloat.json.Json;
import dev.refloat.manifest.Document;
import dev.refloat.manifest.Documents;
import dev.refloat.plan.Forecast;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "plan",
    description = "Say what applying the resources in files would do. Writes nothing.",
    footer = "%nExits with 3 if a change needs a person.")
final class PlanCommand extends ClusterCommand {
  @CommandLine.Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A file, a folder or - (standard input).")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() {
    List<Document> documents = Documents.flatten(Documents.read(files, main.in()));
    Map<Selection.Chosen, Forecast> forecasts = new LinkedHashMap<>();
    try (Connection connection = cluster.connect()) {
      Preview preview =
          new Preview(
              connection.api(), documents.stream().<JsonNode>map(Document::object).toList());
      for (Document document : documents) {
        for (Kind kind : Kind.values()) {
          if (Selection.isOurs(document, kind)) {
            Selection.Chosen at = Selection.place(document, kind, cluster, connection.namespace());
            forecasts.put(at, preview.of(kind, at.namespace(), document.object()));
          }
        }
      }
    }
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.println(
          Json.object()
              .set(
                  "items",
                  Json.array(
                      forecasts.entrySet().stream()
                          .map(entry -> json(entry.getKey(), entry.getValue()))
                          .toList()))
              .toPrettyString());
    } else {
      forecasts.forEach(
          (at, forecast) -> lines(at, forecast, Colours.detect()).forEach(out::println));
    }
    long skipped =
        documents.stream()
            .filter(
                document ->
                    Stream.of(Kind.values()).anyMatch(kind -> Selection.isNative(document, kind)))
            .count();
    if (skipped > 0 || forecasts.isEmpty()) {
      spec.commandLine()
          .getErr()
          .println(
              skipped > 0
                  ? skipped
                      + " native workload(s) were left out. To plan them, pipe the files through"
                      + " convert."
                  : "The files hold no resource of Refloat's.");
    }
    return forecasts.values().stream().anyMatch(Forecast::needsAPerson)
        ? Exit.NEEDS_A_PERSON
        : Exit.DONE;
  }

  private static JsonNode json(Selection.Chosen at, Forecast forecast) {
    return Json.object()
        .put("kind", at.kind().managedKind())
        .put("namespace", at.namespace())
        .put("name", at.name())
        .setAll(Json.tree(forecast));
  }

  private static List<String> lines(Selection.Chosen at, Forecast forecast, Colours colours) {
    List<String> lines = new ArrayList<>();
    String outcome = forecast.outcome().name();
    lines.add(
        colours.bold(at.kind().managedKind() + " " + at.namespace() + "/" + at.name())
            + ": "
            + (forecast.needsAPerson() ? colours.bad(outcome) : colours.good(outcome)));
    if (!forecast.why().isEmpty()) {
      lines.add("  " + Text.line(forecast.why()));
    }
    if (forecast.replicasBefore() != forecast.replicasAfter()) {
      lines.add("  replicas: " + forecast.replicasBefore() + " -> " + forecast.replicasAfter());
    }
    if (!forecast.restarts().isEmpty()) {
      lines.add("  pods restarted: " + colours.pending(String.join(", ", forecast.restarts())));
    } else if (Set.of("adopted", "updated", "recreated").contains(outcome)) {
      lines.add("  pods restarted: none");
    }
    if (!forecast.removes().isEmpty()) {
      lines.add("  pods removed: " + colours.pending(String.join(", ", forecast.removes())));
    }
    for (Forecast.ClaimEffect claim : forecast.claims()) {
      String text = "claim " + claim.claim() + ": " + claim.effect() + " " + claim.detail();
      lines.add(
          "  " + (claim.effect() == Forecast.Effect.deleted ? colours.bad(text) : Text.line(text)));
    }
    forecast
        .warnings()
        .forEach(warning -> lines.add("  " + colours.pending("warning: " + warning)));
    return lines;
  }
}
