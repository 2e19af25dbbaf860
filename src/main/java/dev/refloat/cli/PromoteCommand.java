package dev.refloat.cli;

import dev.refloat.act.Switches;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.inspect.Promotions;
import dev.refloat.observe.snapshot.Child;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "promote",
    description = "Let the current rollout go on past the rules that hold it.")
final class PromoteCommand extends RolloutCommand {
  @CommandLine.Option(
      names = "--full",
      required = true,
      description = "Lift every rule but those that keep a pod or a volume from being lost.")
  boolean full;

  @Override
  void check(Workload workload, Optional<Child> child) {
    if (workload.meta().flagged(Keys.SUSPEND) || braked(child)) {
      throw new Failure(title(workload) + " is suspended. Resume it first.");
    }
    // Else the promotion would go to the revision before the one that is meant.
    if (workload.status().observedGeneration() < workload.meta().generation()
        || child.filter(Child::observed).isEmpty()) {
      throw new Failure(
          "the latest spec of "
              + title(workload)
              + " has not been taken up yet. Try again in a moment.");
    }
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    Workload workload = switches.workload();
    if (workload.isReady()) {
      return "has nothing to promote";
    }
    if (workload.kind() == Kind.DEPLOYMENT) {
      switches.annotateResource(Keys.PAUSED, null);
      return workload.meta().flagged(Keys.PAUSED) ? "resumed" : "has nothing to promote";
    }
    Child set = child.orElseThrow();
    switches.annotateChild(set, Keys.PROMOTED, Promotions.of(switches.api(), workload, set).note());
    return "promoted";
  }
}
