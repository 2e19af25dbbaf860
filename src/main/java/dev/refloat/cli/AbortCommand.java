package dev.refloat.cli;

import dev.refloat.api.Keys;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.RestorePlan;
import dev.refloat.cli.switches.Switches;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.kube.Api;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "abort",
    description = "Go back to the last good template, and leave the spec as it is.")
final class AbortCommand extends RolloutCommand {
  @CommandLine.Mixin RestoreOptions data = new RestoreOptions();

  @Override
  void check(Workload workload, Optional<Child> child) {
    requireConfigTakenUp(workload);
    if (workload.meta().flagged(Keys.SUSPEND) || braked(child)) {
      throw new Failure(title(workload) + " is suspended. Resume it first.");
    }
  }

  @Override
  void look(Api api, Workload workload) {
    History history = History.read(api, workload);
    if (data.restore) {
      RestorePlan.requireSnapshots(history);
    }
    data.look(history, lastGood(history), aside());
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    Workload workload = switches.workload();
    History history = History.read(switches.api(), workload);
    PodTemplate good = lastGood(history);
    Child live = history.child().orElseThrow();
    Manifest rendered = Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete);
    if (data.dryRun) {
      return "is unchanged (dry run)";
    }

    Optional<ClaimRequest> restore = data.requestFor(workload);
    if (Fallback.inForce(live.meta(), workload, rendered).isPresent()) {
      restore.ifPresent(request -> switches.annotateChild(live, Keys.RESTORE, request.note()));
      return restore.isPresent()
          ? unlessFrozen(switches, "is to be restored")
          : "was rolled back already";
    }
    if (!switches.abort(history.context(), live, good, restore)) {
      return restore.isPresent()
          ? unlessFrozen(switches, "is to be restored")
          : "has no rollout to abort";
    }
    if (workload.meta().flagged(Keys.PAUSED)
        || (live instanceof Deployment deployment && deployment.opened().paused())) {
      return unlessFrozen(switches, "aborted; its pods go back once its pause ends");
    }
    return unlessFrozen(
        switches,
        deletedByHand(workload)
            ? "aborted; under OnDelete you delete the pods yourself"
            : restore.isPresent() ? "aborted, and is to be restored" : "aborted");
  }

  private static PodTemplate lastGood(History history) {
    String title = title(history.workload());
    PodTemplate good =
        RestorePlan.targetOfAbort(history)
            .orElseThrow(
                () ->
                    new Failure(
                        title
                            + " has no template that is known to be good. Correct the resource, or"
                            + " use undo."));
    Optional<String> misfit =
        GoodTemplate.misfit(
            history.child().orElseThrow(),
            Renderer.render(history.workload(), RefloatSpec.DeletionPolicy.Delete),
            good);
    if (misfit.isPresent()) {
      throw new Failure(title + " cannot be aborted: " + misfit.get());
    }
    return good;
  }
}
