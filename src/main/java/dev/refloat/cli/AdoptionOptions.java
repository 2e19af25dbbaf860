package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.Form;
import dev.refloat.cli.adoption.Route;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.cli.manifest.Document;
import dev.refloat.cli.manifest.Documents;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What adopt and release share: which workloads, on which cluster, and for how long. */
final class AdoptionOptions {
  private static final long PAUSE_MILLIS = 250;

  @CommandLine.Mixin ClusterOptions cluster = new ClusterOptions();
  @CommandLine.Mixin Output output = new Output();

  @CommandLine.Parameters(paramLabel = "TYPE/NAME", description = "Such as sts/db or deploy/web.")
  List<Target> targets = new ArrayList<>();

  @CommandLine.Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "The native manifests of the workloads: a file, a folder or -.")
  List<String> files = new ArrayList<>();

  @CommandLine.Option(names = "--dry-run", description = "Check and list the steps; write nothing.")
  boolean dryRun;

  @CommandLine.Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Timeouts.class,
      description =
          "How long to wait for the operator, for each workload; 0 is for ever. Default: 5m.")
  Duration timeout = Duration.ofMinutes(5);

  /** The workloads that were named, each with its manifest if it came from one. */
  Map<Subject, Optional<JsonNode>> named(String namespace, InputStream stdin, Form... forms) {
    Map<Subject, Optional<JsonNode>> named = new LinkedHashMap<>();
    for (Target target : targets) {
      named.put(new Subject(target.kind(), namespace, target.name()), Optional.empty());
    }
    for (Document document : Documents.flatten(Documents.read(files, stdin))) {
      Stream.of(forms)
          .flatMap(form -> form.kindOf(document.object()).stream())
          .findFirst()
          .map(kind -> subject(document, kind, namespace))
          .ifPresent(subject -> named.put(subject, Optional.of(document.object())));
    }
    if (named.isEmpty()) {
      throw new Failure("the input has no StatefulSet or Deployment of apps/v1");
    }
    return named;
  }

  private Subject subject(Document document, Kind kind, String namespace) {
    String name = document.object().at("/metadata/name").asText("");
    String own = document.object().at("/metadata/namespace").asText("");
    if (name.isEmpty() || !document.object().at("/spec/selector").isObject()) {
      throw document.problem("a " + kind.nativeKind() + " needs metadata.name and spec.selector");
    }
    if (!own.isEmpty() && cluster.namespace.isPresent() && !own.equals(namespace)) {
      throw document.problem("its namespace is " + own + ", but -n says " + namespace);
    }
    return new Subject(kind, own.isEmpty() ? namespace : own, name);
  }

  /** One workload's failure does not stop the others. Returns the exit code. */
  int move(Connection connection, Map<Subject, Route> routes, CommandLine commandLine) {
    AdoptionReport report = new AdoptionReport(commandLine, output.json(), dryRun);
    routes.forEach(
        (subject, route) -> {
          AdoptionRunner mover = new AdoptionRunner(connection.api(), subject, route);
          Instant deadline = Instant.now().plus(timeout);
          report.add(dryRun ? mover.dryRun() : mover.run(() -> pauseBefore(deadline)));
        });
    return report.finish();
  }

  private boolean pauseBefore(Instant deadline) {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    return timeout.isZero() || Instant.now().isBefore(deadline);
  }
}
