package dev.refloat.cli;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StageTracking;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.cli.inspect.Promotions;
import dev.refloat.cli.switches.Switches;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "promote", description = "Approve the step that the rollout waits at.")
final class PromoteCommand extends RolloutCommand {
  @CommandLine.Option(
      names = "--full",
      description = "Lift every rule but those that keep a pod or a volume from being lost.")
  boolean full;

  @Override
  void check(Workload workload, Optional<Child> child) {
    requireConfigTakenUp(workload);
    if (workload.meta().flagged(Keys.SUSPEND) || braked(child)) {
      throw new Failure(title(workload) + " is suspended. Resume it first.");
    }
    // Else the promotion would go to the revision before the one that is meant.
    if (workload.status().observedGeneration() < workload.meta().generation()
        || child.filter(live -> live.observed() && speaksOf(workload, live)).isEmpty()) {
      throw new Failure(
          "the latest spec of "
              + title(workload)
              + " has not been taken up yet. Try again in a moment.");
    }
    if (!full && !workload.isReady() && approval(workload).isEmpty()) {
      throw new Failure(
          "no step of "
              + title(workload)
              + " waits for approval. "
              + workload
                  .status()
                  .condition(State.Ready)
                  .map(WorkloadStatus.Condition::message)
                  .orElse(""));
    }
  }

  @Override
  String apply(Switches switches, Optional<Child> child) {
    Workload workload = switches.workload();
    if (workload.isReady()) {
      return "has nothing to promote";
    }
    if (!full) {
      String approval = approval(workload).orElseThrow();
      switches.annotateResource(Keys.APPROVED, approval);
      return unlessFrozen(
          switches,
          "step "
              + approval.substring(approval.lastIndexOf('/') + 1)
              + " approved"
              + (workload.meta().flagged(Keys.PAUSED) ? "; it goes on once it is resumed" : ""));
    }
    if (workload.kind() == Kind.DEPLOYMENT) {
      StageTracking stages = workload.status().tracking().stages();
      if (stages != null) {
        switches.annotateResource(Keys.APPROVED, stages.id() + "/all");
      }
      switches.annotateResource(Keys.PAUSED, null);
      return unlessFrozen(
          switches,
          stages != null
              ? "promoted"
              : workload.meta().flagged(Keys.PAUSED) ? "resumed" : "has nothing to promote");
    }
    StatefulSet set = child.flatMap(Child::asStatefulSet).orElseThrow();
    switches.annotateChild(set, Keys.PROMOTED, Promotions.of(switches.api(), workload, set).note());
    return unlessFrozen(switches, "promoted");
  }

  /** The status that goes with the write of a new template still has the stages of the last. */
  private static boolean speaksOf(Workload workload, Child child) {
    StageTracking stages = workload.status().tracking().stages();
    return stages == null
        || stages
            .id()
            .startsWith(
                (child instanceof StatefulSet set
                        ? set.updateRevision()
                        : child.template().digest())
                    + "-");
  }

  private static Optional<String> approval(Workload workload) {
    return Optional.ofNullable(workload.status().rollout()).map(RolloutStatus::approval);
  }
}
