package dev.refloat.cli;

import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.Form;
import dev.refloat.cli.adoption.Releasing;
import dev.refloat.cli.adoption.Route;
import dev.refloat.cli.adoption.live.AdoptionReader;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "release",
    description = {
      "Move live workloads out: their resources go, their native objects stay.",
      "With -f, their immutable fields are made to match those manifests."
    })
@SuppressWarnings("NullAway.Init")
final class ReleaseCommand implements Callable<Integer> {
  @CommandLine.ParentCommand Main main;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;
  @CommandLine.Mixin AdoptionOptions options = new AdoptionOptions();

  @CommandLine.Option(names = "--all", description = "All that Refloat manages in the namespace.")
  boolean all;

  @CommandLine.Option(
      names = {"-A", "--all-namespaces"},
      description = "With --all: in every namespace.")
  boolean everywhere;

  @Override
  public Integer call() {
    long ways =
        Stream.of(all, !options.targets.isEmpty(), !options.files.isEmpty())
            .filter(given -> given)
            .count();
    if (ways != 1) {
      throw Failure.misuse("give one of TYPE/NAME, -f and --all");
    }
    if (everywhere && !all) {
      throw Failure.misuse("-A goes with --all");
    }
    try (Connection connection = options.cluster.connect()) {
      return options.move(connection, routes(connection), spec.commandLine());
    }
  }

  private Map<Subject, Route> routes(Connection connection) {
    Map<Subject, Route> routes = new LinkedHashMap<>();
    if (all) {
      AdoptionReader.managed(connection.api(), everywhere ? "" : connection.namespace())
          .forEach(subject -> routes.put(subject, new Releasing(Optional.empty())));
    } else {
      options
          .named(connection.namespace(), main.in(), Form.NATIVE)
          .forEach((subject, manifest) -> routes.put(subject, new Releasing(manifest)));
    }
    return routes;
  }
}
