package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.PastRelease;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.Resources;
import dev.refloat.cli.inspect.SnapshotLine;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "history",
    description = "List a workload's revisions with what changed, and how its last releases ended.")
final class HistoryCommand extends ClusterCommand {
  private static final String ROW = "%-9s %-21s %-30s %s";

  private static final String SNAPSHOT_ROW = "%-9s %-9s %-21s %-12s %s";

  @CommandLine.Mixin Selection selection = new Selection();

  @Override
  public Integer call() {
    List<History> histories;
    try (Connection connection = cluster.connect()) {
      Api api = connection.api();
      histories =
          selection.resolve(main.in(), cluster, connection.namespace()).stream()
              .map(
                  at ->
                      History.read(api, Resources.named(api, at.kind(), at.namespace(), at.name())))
              .toList();
    }
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      out.println(
          Json.object()
              .set("items", Json.array(histories.stream().map(HistoryCommand::json).toList()))
              .toPrettyString());
    } else {
      histories.forEach(history -> print(history, out));
    }
    return Exit.DONE;
  }

  private static JsonNode json(History history) {
    Workload workload = history.workload();
    ObjectNode json =
        Json.object()
            .put("kind", workload.kind().managedKind())
            .put("namespace", workload.meta().namespace())
            .put("name", workload.meta().name())
            .set("revisions", Json.array(history.entries().stream().map(Json::tree).toList()));
    json.set("releases", Json.array(workload.status().history().stream().map(Json::tree).toList()));
    if (!history.snapshots().isEmpty()) {
      json.set("snapshots", Json.tree(history.snapshots()));
    }
    return json;
  }

  private static void print(History history, PrintWriter out) {
    Workload workload = history.workload();
    out.println(
        Colours.detect()
            .bold(
                workload.kind().managedKind()
                    + " "
                    + workload.meta().namespace()
                    + "/"
                    + workload.meta().name()));
    out.println(ROW.formatted("REVISION", "CREATED", "IMAGES", "CHANGED"));
    for (History.Entry entry : history.entries()) {
      out.println(
          Text.line(
              ROW.formatted(
                  entry.revision() + (entry.current() ? " *" : ""),
                  entry.created(),
                  String.join(",", entry.images()),
                  String.join(", ", entry.changed()))));
    }
    if (!workload.status().history().isEmpty()) {
      printReleases(history, out);
    }
    history.whySnapshotsAreUnknown().ifPresent(out::println);
    if (!history.snapshots().isEmpty()) {
      printSnapshots(history, out);
    }
  }

  private static void printReleases(History history, PrintWriter out) {
    List<PastRelease> releases = history.workload().status().history();
    out.println();
    Table.of(
            List.of("STARTED", "ENDED", "REVISION", "OUTCOME", "APPROVED", "CHANGE CAUSE"),
            releases.stream().map(release -> cells(history, release)).toList())
        .forEach(out::println);
    for (PastRelease release : releases) {
      if (release.ended(PastRelease.Outcome.RolledBack)) {
        out.println(Text.line("Rolled back at " + release.endedAt() + ": " + release.cause()));
      }
    }
  }

  private static List<String> cells(History history, PastRelease release) {
    return List.of(
        release.startedAt(),
        requireNonNullElse(release.endedAt(), ""),
        number(history, requireNonNullElse(release.revision(), "")),
        requireNonNullElse(release.outcome(), "under way"),
        release.approvals().stream()
            .map(
                approval ->
                    "step "
                        + approval.step()
                        + (approval.manager() == null ? "" : " by " + approval.manager())
                        + " at "
                        + approval.at())
            .collect(joining(", ")),
        requireNonNullElse(release.changeCause(), ""));
  }

  private static void printSnapshots(History history, PrintWriter out) {
    out.println();
    out.println(SNAPSHOT_ROW.formatted("BEFORE", "DATA OF", "TAKEN", "STATE", "SNAPSHOT"));
    for (SnapshotLine snapshot : history.snapshots()) {
      out.println(
          Text.line(
              SNAPSHOT_ROW.formatted(
                  number(history, snapshot.forRevision()),
                  number(history, snapshot.fromRevision()),
                  snapshot.taken(),
                  snapshot.state(),
                  snapshot.name())));
    }
  }

  /** A revision that Kubernetes has dropped has only its name. */
  private static String number(History history, String revision) {
    return history.revisions().stream()
        .filter(each -> each.meta().name().equals(revision))
        .findFirst()
        .map(each -> Long.toString(each.number()))
        .orElse(revision);
  }
}
