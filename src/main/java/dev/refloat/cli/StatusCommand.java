package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.OperatorHealth;
import dev.refloat.cli.inspect.Overview;
import dev.refloat.cli.inspect.Resources;
import dev.refloat.cli.inspect.Summary;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "status",
    description =
        "Show a table of all workloads, or the named ones with their revisions, pods and PVCs.",
    footer =
        "%nWith --watch it exits with 0 once all are Ready, 3 if one is Stalled, and 4 at the"
            + " timeout.")
final class StatusCommand extends ClusterCommand {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** How long the end of the command may wait to learn whether the operator is down. */
  private static final Duration FOR_A_HINT = Duration.ofSeconds(1);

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
      CompletableFuture<List<String>> operatorDown =
          output.json()
              ? CompletableFuture.completedFuture(List.of())
              : CompletableFuture.supplyAsync(
                  () -> OperatorHealth.warnings(connection.api(), Instant.now()));
      Supplier<View> read =
          selection.isEmpty() && !output.json() ? table(connection) : details(connection);
      View seen = read.get();
      if (seen.states().isEmpty()) {
        String none =
            "found no resource of Refloat's in "
                + (everywhere ? "any namespace" : "namespace " + connection.namespace());
        // A pipeline that waits for nothing has the wrong namespace, and must not pass.
        if (watch) {
          throw new Failure(none);
        }
        spec.commandLine().getErr().println(Text.line(none));
      }
      print(seen);
      if (seen.states().stream().anyMatch(Verdict::managed)) {
        operatorDown
            .exceptionally(failure -> List.of())
            .completeOnTimeout(List.of(), FOR_A_HINT.toMillis(), TimeUnit.MILLISECONDS)
            .join()
            .forEach(
                warning -> spec.commandLine().getErr().println("refloat: warning: " + warning));
      }
      return watch ? follow(read, seen) : Exit.DONE;
    }
  }

  /** Where one workload stands. */
  private record Verdict(String kind, String name, State state, String message) {
    boolean managed() {
      return Stream.of(Kind.values()).anyMatch(each -> each.managedKind().equals(kind));
    }
  }

  /**
   * What was read at one moment.
   *
   * @param content changes only if there is news
   */
  private record View(List<?> content, List<Verdict> states, Supplier<List<String>> lines) {}

  private List<Workload> all(Connection connection) {
    return Resources.in(
        connection.skimming(Summary.UNUSED_FIELDS), everywhere ? "" : connection.namespace());
  }

  private Supplier<View> table(Connection connection) {
    Set<Selection.Chosen> known = new HashSet<>();
    return () -> {
      List<Summary> rows = all(connection).stream().map(Summary::of).toList();
      Set<Selection.Chosen> there =
          rows.stream()
              .map(row -> new Selection.Chosen(row.kind(), row.namespace(), row.name()))
              .collect(Collectors.toSet());
      // One that is deleted during a watch has not become Ready.
      for (Selection.Chosen before : known) {
        if (!there.contains(before)) {
          throw missing(before);
        }
      }
      known.addAll(there);
      return new View(
          rows,
          rows.stream()
              .map(
                  row ->
                      new Verdict(row.kind().managedKind(), row.name(), row.state(), row.message()))
              .toList(),
          () ->
              rows.isEmpty()
                  ? List.of()
                  : Table.ofWorkloads(rows, Instant.now(), Colours.detect()));
    };
  }

  private Supplier<View> details(Connection connection) {
    List<Selection.Chosen> chosen =
        selection.isEmpty()
            ? all(connection).stream()
                .map(workload -> Selection.Chosen.of(workload.kind(), workload.meta()))
                .toList()
            : selection.resolve(main.in(), cluster, connection.namespace());
    return () -> {
      List<Overview> overviews =
          chosen.stream()
              .map(
                  at ->
                      Overview.read(connection.api(), at.kind(), at.namespace(), at.name())
                          .orElseThrow(() -> missing(at)))
              .toList();
      return new View(
          overviews,
          overviews.stream()
              .map(each -> new Verdict(each.kind(), each.name(), each.state(), each.message()))
              .toList(),
          () -> lines(overviews));
    };
  }

  private static Failure missing(Selection.Chosen at) {
    return new Failure(
        "namespace %s has no %s or %s %s"
            .formatted(at.namespace(), at.kind().managedKind(), at.kind().nativeKind(), at.name()));
  }

  private List<String> lines(List<Overview> workloads) {
    if (output.json()) {
      JsonNode json = Json.tree(Map.of("items", workloads));
      return List.of(watch ? json.toString() : json.toPrettyString());
    }
    List<String> lines = new ArrayList<>();
    for (Overview workload : workloads) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.addAll(new Tree(workload, Colours.detect()).lines());
    }
    return lines;
  }

  private int follow(Supplier<View> read, View first) throws InterruptedException {
    Instant end = timeout.isZero() ? Instant.MAX : Instant.now().plus(timeout);
    View seen = first;
    String trouble = "";
    while (true) {
      Optional<Verdict> behind =
          seen.states().stream()
              .filter(each -> each.state() != State.Ready)
              .max(Comparator.comparing(Verdict::state));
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
        View now = read.get();
        trouble = "";
        if (!now.content().equals(seen.content())) {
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

  private void print(View view) {
    PrintWriter out = spec.commandLine().getOut();
    boolean redrawn = watch && !output.json();
    if (redrawn && Colours.detect().on()) {
      out.print(CLEAR_SCREEN);
    }
    view.lines().get().forEach(out::println);
    if (redrawn) {
      out.println();
    }
    out.flush();
  }
}
