package dev.refloat.cli;

import dev.refloat.api.Text;
import dev.refloat.cli.adoption.Conversion;
import dev.refloat.cli.adoption.Form;
import dev.refloat.cli.adoption.OwnFields;
import dev.refloat.cli.manifest.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "convert",
    description = "Print manifests with their StatefulSets and Deployments as Refloat's kinds.")
@SuppressWarnings("NullAway.Init")
final class ConvertCommand implements Callable<Integer> {
  @CommandLine.ParentCommand Main main;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  @CommandLine.Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      defaultValue = "-",
      description = "A file, a folder or -; may be repeated. Default: standard input.")
  List<String> files;

  @CommandLine.Option(names = "--reverse", description = "From Refloat's kinds to the native ones.")
  boolean reverse;

  @CommandLine.Option(
      names = "--fields",
      paramLabel = "FILE",
      description = "Refloat's own fields, such as rollout and recovery, by workload name.")
  Optional<Path> fields = Optional.empty();

  @CommandLine.Option(
      names = "--release-digest",
      description = "Give each resource a digest of all the input, as the Helm post-renderer does.")
  boolean releaseDigest;

  @Override
  public Integer call() {
    if (reverse && fields.isPresent()) {
      throw Failure.misuse("--fields does not go with --reverse");
    }
    Conversion.Result result =
        Conversion.to(
            reverse ? Form.NATIVE : Form.MANAGED,
            Documents.read(files, main.in()),
            new OwnFields(fields.map(Documents::readMappings).orElse(List.of())),
            releaseDigest && !reverse);
    for (String warning : result.warnings()) {
      spec.commandLine().getErr().println("refloat: warning: " + Text.line(warning));
    }
    spec.commandLine().getOut().print(result.yaml());
    return Exit.DONE;
  }
}
