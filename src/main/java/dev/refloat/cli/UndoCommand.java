package dev.refloat.cli;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.cli.adoption.Tool;
import dev.refloat.cli.inspect.ConfigUndo;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.switches.Switches;
import dev.refloat.kube.Api;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.PodTemplate;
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

  @CommandLine.Mixin RestoreOptions data = new RestoreOptions();

  @Override
  void check(Workload workload, Optional<Child> child) {
    requireConfigTakenUp(workload);
  }

  @Override
  void look(Api api, Workload workload) {
    History history = History.read(api, workload);
    ConfigUndo config = new ConfigUndo(history, target(history));
    config.requireTemplateChange();
    if (data.restore) {
      config.requireSameConfig();
    }
    PodTemplate template = history.askedFor(target(history));
    // A restore passes no step, so it must not spread a template that has steps to pass.
    if (data.restore
        && workload.options().rollout().testsReleases()
        && !workload.status().tracking().wasGood(template.digest())) {
      throw new Failure(
          title(workload)
              + " cannot be restored to a template that never passed its steps and checks. Choose"
              + " another with --to-revision.");
    }
    data.look(history, template, aside());
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    Workload workload = switches.workload();
    History history = History.read(switches.api(), workload);
    Revision target = target(history);
    if (data.dryRun) {
      return "is unchanged (dry run)";
    }
    boolean hasTemplate = history.askedFor(target).equals(history.wanted());
    Optional<ClaimRequest> restore =
        data.requestFor(workload)
            .map(request -> hasTemplate ? request : request.beforeUndoOf(workload));
    // The request comes first, so that the old template never finds the data as it is.
    restore.ifPresent(
        request ->
            switches.annotateChild(history.child().orElseThrow(), Keys.RESTORE, request.note()));
    String restored = restore.isPresent() ? ", and is to be restored" : "";
    if (hasTemplate) {
      return "has the template of revision " + target.number() + " already" + restored;
    }
    Tool.titleOfApplier(
            switches.setTemplate(history.askedFor(target), restore.map(ClaimRequest::id)))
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
    return "returned to revision " + target.number() + restored;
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
