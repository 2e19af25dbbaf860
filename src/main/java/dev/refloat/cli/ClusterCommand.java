package dev.refloat.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** What every command that talks to a cluster is given. */
abstract class ClusterCommand implements Callable<Integer> {
  @CommandLine.Mixin ClusterOptions cluster = new ClusterOptions();
  @CommandLine.Mixin Output output = new Output();

  @SuppressWarnings("NullAway.Init")
  @CommandLine.ParentCommand
  Main main;

  @SuppressWarnings("NullAway.Init")
  @CommandLine.Spec
  CommandLine.Model.CommandSpec spec;

  /** For lines that come before the result. They must not get into JSON. */
  PrintWriter aside() {
    return output.json() ? spec.commandLine().getErr() : spec.commandLine().getOut();
  }
}
