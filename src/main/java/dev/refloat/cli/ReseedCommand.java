package dev.refloat.cli;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.ReseedPlan;
import dev.refloat.cli.inspect.Resources;
import dev.refloat.cli.switches.Switches;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

@CommandLine.Command(
    name = "reseed",
    description = "Give one pod of a StatefulSet empty PVCs, and keep its old volumes.")
final class ReseedCommand extends ClusterCommand {
  private static final Pattern POD =
      Pattern.compile("(?:pods?/|po/)?(([a-z0-9][-.a-z0-9]{0,240})-(?:0|[1-9][0-9]{0,8}))");

  /** Only the operator knows its own rights, and it says so within moments. */
  private static final Duration FOR_AN_ANSWER = Duration.ofSeconds(5);

  @CommandLine.Parameters(paramLabel = "POD", description = "Such as db-1.")
  String target = "";

  @CommandLine.Option(
      names = "--cancel",
      description = "Withdraw a reseed whose PVCs are not replaced yet.")
  boolean cancel;

  @CommandLine.Option(
      names = "--force",
      description =
          "Although no pod is Ready, or the resource has membership hooks, which a reseed does not"
              + " run.")
  boolean force;

  @Override
  public Integer call() throws InterruptedException {
    Matcher name = POD.matcher(target);
    if (!name.matches()) {
      throw Failure.misuse("\"" + target + "\" is no pod of a StatefulSet, such as db-1");
    }
    String pod = name.group(1);
    try (Connection connection = cluster.connect()) {
      Api api = connection.api();
      History history =
          History.read(
              api, Resources.named(api, Kind.STATEFUL_SET, connection.namespace(), name.group(2)));
      String result = cancel ? withdraw(api, history, pod) : request(api, history, pod);
      spec.commandLine()
          .getOut()
          .println(
              output.json()
                  ? Json.object()
                      .put("namespace", connection.namespace())
                      .put("pod", pod)
                      .put("result", result)
                      .toPrettyString()
                  : "pod/" + pod + " " + result);
    }
    return Exit.DONE;
  }

  private static String withdraw(Api api, History history, String pod) {
    if (new ClaimRequests(history.context())
        .reseed()
        .filter(request -> request.pods().contains(pod))
        .isEmpty()) {
      throw new Failure(
          "no reseed of pod "
              + pod
              + " waits. If its PVCs are replaced already, their old volumes are retired PVCs.");
    }
    new Switches(api, history.workload())
        .removeFromChild(history.child().orElseThrow(), Keys.RESEED);
    return "is no longer to be reseeded";
  }

  private String request(Api api, History history, String pod) throws InterruptedException {
    ReseedPlan plan = ReseedPlan.of(history, pod, force);
    plan.drops().forEach(aside()::println);
    Workload workload = history.workload();
    Switches switches = new Switches(api, workload);
    Child set = history.child().orElseThrow();
    switches.annotateChild(set, Keys.RESEED, plan.request().note());
    // Else it would happen long after, once somebody removes the cause.
    Optional<String> refusal =
        answer(workload).isPresent() ? Optional.empty() : awaitRefusal(api, workload);
    if (refusal.isPresent()) {
      switches.removeFromChild(set, Keys.RESEED);
      throw new Failure(
          refusal.get().replaceFirst(" To withdraw it: .*", "") + " The request is withdrawn.");
    }
    String when =
        plan.waitsForRelease()
            ? " once the release has reached it"
            : workload.meta().flagged(Keys.PAUSED) ? " once the pause ends" : "";
    return RolloutCommand.unlessFrozen(switches, "is to be reseeded" + when);
  }

  private static Optional<String> awaitRefusal(Api api, Workload workload)
      throws InterruptedException {
    Instant end = Instant.now().plus(FOR_AN_ANSWER);
    while (Instant.now().isBefore(end)) {
      Optional<WorkloadStatus.Condition> answer =
          answer(
              Resources.named(
                  api, workload.kind(), workload.meta().namespace(), workload.meta().name()));
      if (answer.isPresent()) {
        return answer
            .filter(ready -> ready.reason().equals(Reason.ReseedHeld.name()))
            .map(WorkloadStatus.Condition::message);
      }
      Thread.sleep(100);
    }
    return Optional.empty();
  }

  /** The condition Ready, if it speaks of a reseed. */
  private static Optional<WorkloadStatus.Condition> answer(Workload workload) {
    return workload
        .status()
        .condition(State.Ready)
        .filter(
            ready ->
                List.of(Reason.Reseeding.name(), Reason.ReseedHeld.name())
                    .contains(ready.reason()));
  }
}
