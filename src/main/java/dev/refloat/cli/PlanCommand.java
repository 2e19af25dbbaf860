package dev.refloat.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.ConfigPlan;
import dev.refloat.cli.inspect.Preview;
import dev.refloat.cli.manifest.Document;
import dev.refloat.cli.manifest.Documents;
import dev.refloat.cli.preview.ChangePreview;
import dev.refloat.json.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "plan",
    description = "Say what applying the resources in files would do. Writes nothing.",
    footer = "%nExits with 3 if a change needs a person.")
final class PlanCommand extends ClusterCommand {
  private static final int AT_ONCE = 8;

  @CommandLine.Option(
      names = {"-f", "--filename"},
      required = true,
      paramLabel = "FILE",
      description = "A file, a folder or - (standard input).")
  List<String> files = new ArrayList<>();

  @Override
  public Integer call() {
    List<Document> documents = Documents.flatten(Documents.read(files, main.in()));
    Map<Selection.Chosen, ChangePreview> changes = new LinkedHashMap<>();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try (Connection connection = cluster.connect()) {
      List<JsonNode> objects =
          ConfigPlan.placed(
              documents.stream().<JsonNode>map(Document::object).toList(), connection.namespace());
      Preview preview =
          new Preview(connection.api(), objects, new PortForwardProber(connection.client()));
      Map<Selection.Chosen, CompletableFuture<ChangePreview>> asked = new LinkedHashMap<>();
      for (Document document : documents) {
        for (Kind kind : Kind.values()) {
          if (Selection.isOurs(document, kind)) {
            Selection.Chosen at = Selection.place(document, kind, cluster, connection.namespace());
            asked.put(
                at,
                CompletableFuture.supplyAsync(
                    () -> preview.of(kind, at.namespace(), document.object()), threads));
          }
        }
      }
      for (Workload reader : new ConfigPlan(connection.api(), objects).readers()) {
        asked.computeIfAbsent(
            Selection.Chosen.of(reader.kind(), reader.meta()),
            at ->
                CompletableFuture.supplyAsync(
                    () -> preview.ofUnchanged(at.kind(), at.namespace(), at.name()), threads));
      }
      asked.forEach((at, answer) -> changes.put(at, answer.join()));
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      threads.shutdownNow();
    }
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.println(
          Json.object()
              .set(
                  "items",
                  Json.array(
                      changes.entrySet().stream()
                          .map(entry -> json(entry.getKey(), entry.getValue()))
                          .toList()))
              .toPrettyString());
    } else {
      changes.forEach((at, change) -> lines(at, change, Colours.detect()).forEach(out::println));
    }
    long skipped =
        documents.stream()
            .filter(
                document ->
                    Stream.of(Kind.values()).anyMatch(kind -> Selection.isNative(document, kind)))
            .count();
    if (skipped > 0 || changes.isEmpty()) {
      spec.commandLine()
          .getErr()
          .println(
              skipped > 0
                  ? skipped
                      + " native workload(s) were left out. To plan them, pipe the files through"
                      + " convert."
                  : "The files hold no resource of Refloat's.");
    }
    return changes.values().stream().anyMatch(ChangePreview::needsAPerson)
        ? Exit.NEEDS_A_PERSON
        : Exit.DONE;
  }

  private static JsonNode json(Selection.Chosen at, ChangePreview change) {
    return Json.object()
        .put("kind", at.kind().managedKind())
        .put("namespace", at.namespace())
        .put("name", at.name())
        .setAll(Json.copy(Json.withoutNulls(Json.tree(change))));
  }

  private static List<String> lines(Selection.Chosen at, ChangePreview change, Colours colours) {
    List<String> lines = new ArrayList<>();
    String outcome = change.outcome().name();
    lines.add(
        colours.bold(at.kind().managedKind() + " " + at.namespace() + "/" + at.name())
            + ": "
            + (change.needsAPerson() ? colours.bad(outcome) : colours.good(outcome)));
    if (!change.why().isEmpty()) {
      lines.add("  " + Text.line(change.why()));
    }
    if (change.replicasBefore() != change.replicasAfter()) {
      lines.add("  replicas: " + change.replicasBefore() + " -> " + change.replicasAfter());
    }
    if (!change.restarts().isEmpty()) {
      lines.add("  pods restarted: " + colours.pending(String.join(", ", change.restarts())));
    } else if (Set.of("adopted", "updated", "recreated").contains(outcome)) {
      lines.add("  pods restarted: none");
    }
    change.notResized().entrySet().stream()
        .collect(
            groupingBy(
                Map.Entry::getValue, LinkedHashMap::new, mapping(Map.Entry::getKey, joining(", "))))
        .forEach((why, pods) -> lines.add("    " + pods + ": " + Text.line(why)));
    if (!change.resizes().isEmpty()) {
      lines.add(
          "  pods resized in place, if their nodes have room: "
              + String.join(", ", change.resizes()));
    }
    if (!change.stages().isEmpty() && !change.order().isEmpty()) {
      lines.add("  order: " + String.join(" → ", change.order()));
    }
    change.stages().forEach(stage -> lines.add("  " + stage));
    if (change.blockedBy() != null) {
      lines.add("  " + colours.pending(Text.line(change.blockedBy().sentence())));
    }
    if (!change.leaves().isEmpty()) {
      lines.add("  members leave, one at a time: " + String.join(" → ", change.leaves()));
    }
    if (!change.joins().isEmpty()) {
      lines.add("  members join, one at a time: " + String.join(" → ", change.joins()));
    }
    if (!change.removes().isEmpty()) {
      lines.add("  pods removed: " + colours.pending(String.join(", ", change.removes())));
    }
    for (ChangePreview.ClaimEffect claim : change.claims()) {
      String text = "PVC " + claim.claim() + ": " + claim.effect() + " " + claim.detail();
      lines.add(
          "  "
              + (claim.effect() == ChangePreview.Effect.deleted
                  ? colours.bad(text)
                  : Text.line(text)));
    }
    change.warnings().forEach(warning -> lines.add("  " + colours.pending("warning: " + warning)));
    return lines;
  }
}
