package dev.refloat.soak;

import dev.refloat.cluster.Binaries;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "./soak",
    description = "Edit workloads at random while the operator and a throw-away cluster fail.",
    footer = "%nExits with 1 for a violation, and with 2 if it could not run to its end.",
    showDefaultValues = true,
    exitCodeOnExecutionException = 2)
public final class SoakCommand implements Callable<Integer> {
  private static final Path LOGS = Path.of("target", "soak");

  @Option(names = "--seed", paramLabel = "N", description = "Decides the edits and the faults.")
  long seed = 1;

  @Option(names = "--edits", paramLabel = "N")
  int edits = 1000;

  @Option(names = "--faults", paramLabel = "N")
  int faults = 100;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true)
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new SoakCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (edits < 1 || faults < 0) {
      System.err.println("soak: --edits must be at least 1, and --faults at least 0");
      return 2;
    }
    System.out.printf("Seed %d, %d edits, %d faults. Logs are in %s.%n", seed, edits, faults, LOGS);
    Soak.Outcome outcome = Soak.run(Binaries.obtain(), seed, edits, faults, LOGS);
    System.out.print(outcome.tally());
    System.out.println("violations: " + outcome.violations().size());
    outcome.violations().forEach(violation -> System.out.println("  " + violation));
    return outcome.violations().isEmpty() ? 0 : 1;
  }
}
