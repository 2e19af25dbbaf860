package dev.refloat.cli;

import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.RestorePlan;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.render.PodTemplate;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** The flags with which {@code abort} and {@code undo} bring back the data too. */
final class RestoreOptions {
  @CommandLine.Option(
      names = "--restore",
      description = "Restore the PVCs from their snapshots too. That drops what was written since.")
  boolean restore;

  @CommandLine.Option(
      names = "--force",
      description =
          "With --restore: although there are several replicas, or a pod has been Ready on the old"
              + " template since.")
  boolean force;

  @CommandLine.Option(
      names = "--dry-run",
      description = "With --restore: only say what would be dropped.")
  boolean dryRun;

  /** By the resource's UID. Only what the user was shown is asked for. */
  private final Map<String, ClaimRequest> requests = new HashMap<>();

  /** Says what would be dropped, and throws if that may not be done. */
  void look(History history, PodTemplate target, PrintWriter out) {
    if (!restore) {
      if (force || dryRun) {
        throw Failure.misuse("--force and --dry-run go with --restore");
      }
      return;
    }
    RestorePlan plan = RestorePlan.of(history, target);
    plan.drops().forEach(out::println);
    if (plan.needsForce().isPresent() && !force && !dryRun) {
      throw new Failure(
          history.context().title()
              + " was not restored, since "
              + plan.needsForce().get()
              + ". To restore all the same, add --force.");
    }
    requests.put(history.workload().meta().uid(), plan.request());
  }

  /** Empty without {@code --restore}. */
  Optional<ClaimRequest> requestFor(Workload workload) {
    return Optional.ofNullable(requests.get(workload.meta().uid()));
  }
}
