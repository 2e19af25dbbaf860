package dev.refloat.cli;

import dev.refloat.api.Workload;
import dev.refloat.cli.adoption.Tool;
import dev.refloat.cli.inspect.ConfigUndo;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.switches.Switches;
import dev.refloat.kube.Api;
import dev.refloat.workload.Child;
import dev.refloat.workload.Revision;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "undo",
    description = "Write an earlier revision's template into the resource.")
final class UndoCommand extends RolloutCommand {
  @CommandLine.Option(
      names = "--to-revision",
      paramLabel = "N",
      description = "As history numbers them. Default: the one before.")
  Optional<Long> toRevision = Optional.empty();

  @Override
  void look(Api api, Workload workload) {
    History history = History.read(api, workload);
    new ConfigUndo(history, target(history)).requireTemplateChange();
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    Workload workload = switches.workload();
    History history = History.read(switches.api(), workload);
    Revision target = target(history);
    if (history.askedFor(target).equals(history.wanted())) {
      return "has the template of revision " + target.number() + " already";
    }
    Tool.titleOfApplier(switches.setTemplate(history.askedFor(target)))
        .ifPresent(
            tool ->
                spec.commandLine()
                    .getErr()
                    .println(
                        "refloat: warning: "
                            + tool
                            + " applies "
                            + title(workload)
                            + (tool.equals("Helm")
                                ? ", and its release keeps the other template. Revert it there too;"
                                    + " Helm 4 may need --force-conflicts."
                                : ", and will undo this. Revert the change at its source too; abort"
                                    + " needs no edit.")));
    new ConfigUndo(history, target).warning().ifPresent(spec.commandLine().getErr()::println);
    return "returned to revision " + target.number();
  }

  private Revision target(History history) {
    String title = title(history.workload());
    return toRevision
        .map(
            number ->
                history.revisions().stream()
                    .filter(revision -> revision.number() == number)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new Failure(
                                title + " has no revision " + number + ". See its history.")))
        .or(history::previous)
        .orElseThrow(() -> new Failure(title + " has no earlier template"));
  }
}
