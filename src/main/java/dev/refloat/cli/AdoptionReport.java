package dev.refloat.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Text;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.live.AdoptionRunner.Outcome;
import dev.refloat.cli.adoption.live.AdoptionRunner.Result;
import dev.refloat.json.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** Tells how adopt or release went: in text after each workload, or in JSON at the end. */
final class AdoptionReport {
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private final boolean dryRun;
  private final List<Outcome> outcomes = new ArrayList<>();

  AdoptionReport(CommandLine commandLine, boolean json, boolean dryRun) {
    this.out = commandLine.getOut();
    this.err = commandLine.getErr();
    this.json = json;
    this.dryRun = dryRun;
  }

  void add(Outcome outcome) {
    outcomes.add(outcome);
    Subject subject = outcome.subject();
    String title =
        "%s/%s in %s"
            .formatted(
                subject.kind().nativeKind().toLowerCase(Locale.ROOT),
                subject.name(),
                subject.namespace());
    if (!json && (outcome.result() == Result.DONE || !outcome.steps().isEmpty())) {
      out.println(Text.line(title + (outcome.steps().isEmpty() ? ": nothing to do" : ":")));
      String state = dryRun ? "  would " : "  done: ";
      outcome.steps().forEach(step -> out.println(state + Text.line(step)));
      outcome.advice().forEach(advice -> out.println("  " + Text.line(advice)));
    }
    if (outcome.result() != Result.DONE) {
      err.println("refloat: " + Text.line(title + ": " + outcome.problem()));
    }
  }

  /** Returns the exit code. */
  int finish() {
    if (json) {
      ObjectNode report = Json.object().put("dryRun", dryRun);
      report.set("items", Json.array(outcomes.stream().map(AdoptionReport::item).toList()));
      out.println(report.toPrettyString());
    } else if (outcomes.isEmpty()) {
      out.println("Refloat manages nothing here.");
    }
    List<Result> results = outcomes.stream().map(Outcome::result).toList();
    if (results.contains(Result.FAILED)) {
      return Exit.FAILED;
    }
    return results.contains(Result.TIMED_OUT) ? Exit.TIMED_OUT : Exit.DONE;
  }

  private static ObjectNode item(Outcome outcome) {
    ObjectNode item =
        Json.object()
            .put("kind", outcome.subject().kind().nativeKind())
            .put("namespace", outcome.subject().namespace())
            .put("name", outcome.subject().name())
            .put(
                "result",
                switch (outcome.result()) {
                  case DONE -> "Done";
                  case FAILED -> "Failed";
                  case TIMED_OUT -> "TimedOut";
                });
    outcome.steps().forEach(item.putArray("steps")::add);
    outcome.advice().forEach(item.putArray("next")::add);
    return outcome.problem().isEmpty() ? item : item.put("problem", outcome.problem());
  }
}
