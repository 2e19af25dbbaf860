package dev.refloat.cli;

import dev.refloat.cli.adoption.Adopting;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.Form;
import dev.refloat.cli.adoption.Route;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "adopt",
    description = "Move live workloads in, and keep Helm, Argo CD and Flux from deleting them.")
@SuppressWarnings("NullAway.Init")
final class AdoptCommand implements Callable<Integer> {
  @CommandLine.ParentCommand Main main;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;
  @CommandLine.Mixin AdoptionOptions options = new AdoptionOptions();

  @Override
  public Integer call() {
    if (options.targets.isEmpty() == options.files.isEmpty()) {
      throw Failure.misuse("give either TYPE/NAME or -f");
    }
    try (Connection connection = options.cluster.connect()) {
      Map<Subject, Route> routes = new LinkedHashMap<>();
      // After an upgrade that was refused, helm get manifest prints the converted manifests.
      for (Subject subject :
          options.named(connection.namespace(), main.in(), Form.NATIVE, Form.MANAGED).keySet()) {
        routes.put(subject, new Adopting());
      }
      return options.move(connection, routes, spec.commandLine());
    }
  }
}
