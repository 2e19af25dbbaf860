package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.cli.inspect.Overview;
import dev.refloat.cli.inspect.Resources;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "status",
    description = "Show workloads with their revisions, pods and claims, and what blocks them.",
    footer =
        "%nWith --watch it exits with 0 once all are Ready, 3 if one is Stalled, and 4 at the"
            + " timeout.")
final class StatusCommand extends ClusterCommand {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @CommandLine.Option(
      names = {"-w", "--watch"},
      description = "Show each change until all are Ready or one is Stalled.")
  boolean watch;

  @CommandLine.Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Timeouts.class,
      description = "Stop watching after this long, such as 5m. Default: never.")
  Duration timeout = Duration.ZERO;

  @CommandLine.Option(
      names = {"-A", "--all-namespaces"},
      description = "Show the resources of every namespace.")
  boolean everywhere;

  @CommandLine.Mixin Selection selection = new Selection();

  @Override
  public Integer call() throws InterruptedException {
    if (everywhere && !selection.isEmpty()) {
      throw Failure.misuse("-A goes with neither TYPE/NAME nor -f");
    }
    if (!watch && !timeout.isZero()) {
      throw Failure.misuse("--timeout needs --watch");
    }
    try (Connection connection = cluster.connect()) {
      List<Selection.Chosen> chosen = choose(connection);
      if (chosen.isEmpty()) {
        String none =
            "found no resource of Refloat's in "
                + (everywhere ? "any namespace" : "namespace " + connection.namespace());
        // A pipeline that waits for nothing has the wrong namespace, and must not pass.
        if (watch) {
          throw new Failure(none);
        }
        spec.commandLine().getErr().println(Text.line(none));
      }
      List<Overview> seen = read(connection.api(), chosen);
      print(seen);
      return watch ? follow(connection.api(), chosen, seen) : Exit.DONE;
    }
  }

  private List<Selection.Chosen> choose(Connection connection) {
    return selection.isEmpty()
        ? Resources.in(connection.api(), everywhere ? "" : connection.namespace()).stream()
            .map(workload -> Selection.Chosen.of(workload.kind(), workload.meta()))
            .toList()
        : selection.resolve(main.in(), cluster, connection.namespace());
  }

  private int follow(Api api, List<Selection.Chosen> chosen, List<Overview> first)
      throws InterruptedException {
    Instant end = timeout.isZero() ? Instant.MAX : Instant.now().plus(timeout);
    List<Overview> seen = first;
    String trouble = "";
    while (true) {
      Optional<Overview> behind =
          seen.stream()
              .filter(each -> each.state() != State.Ready)
              .max(Comparator.comparing(Overview::state));
      if (behind.isEmpty()) {
        return Exit.DONE;
      }
      String title = behind.get().kind() + " " + behind.get().name();
      if (behind.get().state() == State.Stalled) {
        throw new Failure(title + " is Stalled: " + behind.get().message(), Exit.NEEDS_A_PERSON);
      }
      if (Instant.now().isAfter(end)) {
        throw new Failure(
            title
                + " is not Ready in time: "
                + (trouble.isEmpty() ? behind.get().message() : trouble),
            Exit.TIMED_OUT);
      }
      Thread.sleep(POLL.toMillis());
      try {
        List<Overview> now = read(api, chosen);
        trouble = "";
        if (!now.equals(seen)) {
          seen = now;
          print(now);
        }
      } catch (ApiException e) {
        if (e.refused() || e.code() == 401) {
          throw e;
        }
        trouble = e.words();
      }
    }
  }

  private static List<Overview> read(Api api, List<Selection.Chosen> chosen) {
    return chosen.stream()
        .map(
            at ->
                Overview.read(api, at.kind(), at.namespace(), at.name())
                    .orElseThrow(
                        () ->
                            new Failure(
                                "namespace %s has no %s or %s %s"
                                    .formatted(
                                        at.namespace(),
                                        at.kind().managedKind(),
                                        at.kind().nativeKind(),
                                        at.name()))))
        .toList();
  }

  private void print(List<Overview> workloads) {
    PrintWriter out = spec.commandLine().getOut();
    if (output.json()) {
      JsonNode json = Json.tree(Map.of("items", workloads));
      out.println(watch ? json.toString() : json.toPrettyString());
    } else {
      Colours colours = Colours.detect();
      if (watch && colours.on()) {
        out.print(CLEAR_SCREEN);
      }
      for (int index = 0; index < workloads.size(); index++) {
        new Tree(workloads.get(index), colours).lines().forEach(out::println);
        if (watch || index < workloads.size() - 1) {
          out.println();
        }
      }
    }
    out.flush();
  }
}
