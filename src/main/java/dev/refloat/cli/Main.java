package dev.refloat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Release;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

/** The entry point. */
@CommandLine.Command(
    name = "refloat",
    description = "Gets StatefulSet and Deployment rollouts off the rocks.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          CrdsCommand.class,
          PlanCommand.class,
          StatusCommand.class,
          DoctorCommand.class,
          RolloutCommand.Restart.class,
          RolloutCommand.Retry.class,
          PauseCommand.class,
          PromoteCommand.class,
          AbortCommand.class,
          HistoryCommand.class,
          UndoCommand.class,
          ReseedCommand.class,
          RolloutCommand.Suspend.class,
          RolloutCommand.Resume.class,
          CompletionCommand.class,
          CompletionCommand.ForKubectl.class,
          ConvertCommand.class,
          AdoptCommand.class,
          ReleaseCommand.class);
  private final InputStream in;

  private Main(InputStream in) {
    this.in = in;
  }

  public static void main(String[] args) {
    // Else the JDK keeps a proxy's password out of the request for a tunnel.
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    System.exit(
        run(
            System.in,
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Runs one command and returns its exit code. */
  public static int run(InputStream in, PrintWriter out, PrintWriter err, String... args) {
    CommandLine main = new CommandLine(new Main(in));
    commandsFor(args).forEach(main::addSubcommand);
    int exitCode =
        main.registerConverter(Target.class, Target::parse)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(
                (misuse, ignored) ->
                    report(
                        err,
                        Failure.misuse(
                            UsageErrors.withoutValues(
                                String.valueOf(misuse.getMessage()), List.of(args)))))
            .setExecutionExceptionHandler(
                (thrown, command, parsed) -> report(err, asFailure(thrown)))
            .execute(args);
    return out.checkError() ? report(err, new Failure("could not write the output")) : exitCode;
  }

  /** The options of all take a good part of a start to read. Only help and completion need them. */
  private static List<Class<?>> commandsFor(String... args) {
    return COMMANDS.stream()
        .filter(command -> command.getNestHost() != CompletionCommand.class)
        .filter(
            command ->
                args.length > 0
                    && args[0].equals(command.getAnnotation(CommandLine.Command.class).name()))
        .findFirst()
        .map(List::<Class<?>>of)
        .orElse(COMMANDS);
  }

  /** What {@code -f -} reads. Commands get at it as their {@code @ParentCommand}. */
  InputStream in() {
    return in;
  }

  private static Failure asFailure(Exception thrown) {
    return thrown instanceof Failure failure
        ? failure
        : new Failure(requireNonNullElse(thrown.getMessage(), thrown.toString()));
  }

  private static int report(PrintWriter err, Failure failure) {
    err.println("refloat: " + failure.getMessage());
    err.flush();
    return failure.exitCode();
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"refloat " + Release.VERSION};
    }
  }
}
