package dev.refloat.cli;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.cli.switches.Switches;
import dev.refloat.workload.Child;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "pause",
    description = "Let no pod go for a change until resume is given.")
final class PauseCommand extends RolloutCommand {
  @Override
  void check(Workload workload, Optional<Child> child) {
    if (workload.meta().flagged(Keys.SUSPEND) || braked(child)) {
      throw new Failure(
          title(workload)
              + " is suspended, so Refloat could not hold Kubernetes back. Resume it first.");
    }
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    switches.annotateResource(Keys.PAUSED, "true");
    // A promotion lifts a pause, and the later word must count.
    child
        .filter(live -> live.meta().annotation(Keys.PROMOTED).isPresent())
        .ifPresent(live -> switches.removeFromChild(live, Keys.PROMOTED));
    return "paused";
  }
}
