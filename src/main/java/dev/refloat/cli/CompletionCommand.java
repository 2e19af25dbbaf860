package dev.refloat.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.AutoComplete;
import picocli.CommandLine;

@CommandLine.Command(
    name = "completion",
    description = "Print the completion script of kubectl-refloat, for bash and zsh.",
    footer = "%nFor `kubectl refloat`, put kubectl_complete-refloat on the PATH instead.")
final class CompletionCommand implements Runnable {
  @CommandLine.Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "${COMPLETION-CANDIDATES}: one script serves both.")
  Shell shell = Shell.bash;

  @SuppressWarnings("NullAway.Init")
  @CommandLine.Spec
  CommandLine.Model.CommandSpec spec;

  enum Shell {
    bash,
    zsh
  }

  @Override
  public void run() {
    spec.commandLine()
        .getOut()
        .print(AutoComplete.bash("kubectl-refloat", spec.root().commandLine()));
  }

  /** Answers kubectl, which passes the words so far and takes one candidate to a line. */
  @CommandLine.Command(name = "__complete", hidden = true)
  static final class ForKubectl implements Runnable {
    @CommandLine.Parameters List<String> words = new ArrayList<>();

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public void run() {
      String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
      Map<String, CommandLine> commands = spec.root().subcommands();
      Stream<String> candidates =
          words.size() <= 1
              ? commands.keySet().stream().filter(name -> !name.equals(spec.name()))
              : Stream.ofNullable(commands.get(words.get(0)))
                  .flatMap(
                      command ->
                          after(command.getCommandSpec(), words.get(words.size() - 2), typed));
      candidates
          .filter(word -> word.startsWith(typed))
          .forEach(spec.commandLine().getOut()::println);
    }

    /** With no candidate the shell offers files. */
    private static Stream<String> after(
        CommandLine.Model.CommandSpec command, String previous, String typed) {
      CommandLine.Model.OptionSpec flag = command.optionsMap().get(previous);
      if (flag != null && flag.arity().max() > 0) {
        return Stream.ofNullable(flag.completionCandidates())
            .flatMap(values -> StreamSupport.stream(values.spliterator(), false));
      }
      return typed.startsWith("-")
          ? command.options().stream().map(CommandLine.Model.OptionSpec::longestName)
          : Stream.empty();
    }
  }
}
