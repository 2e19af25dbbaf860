package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.Resources;
import dev.refloat.cli.switches.Switches;
import dev.refloat.core.Pause;
import dev.refloat.core.read.FreezeReads;
import dev.refloat.core.read.Observer;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Fallback;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

/** What {@code kubectl rollout} cannot do for a custom kind. */
abstract class RolloutCommand extends ClusterCommand {
  @CommandLine.Mixin Selection selection = new Selection();

  /** Throws if the workload is not fit for the command. Asked of all before any is changed. */
  void check(Workload workload, Optional<Child> child) {}

  /** The same, for a command that must read more to tell. */
  void look(Api api, Workload workload) {}

  /** Returns what came of it, to follow the workload's name. */
  abstract String apply(Switches switches, Optional<Child> child);

  @Override
  public final Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (Connection connection = cluster.connect()) {
      Api api = connection.api();
      Map<Workload, Optional<Child>> workloads = new LinkedHashMap<>();
      for (Selection.Chosen at : selection.resolve(main.in(), cluster, connection.namespace())) {
        Workload workload = Resources.named(api, at.kind(), at.namespace(), at.name());
        workloads.put(
            workload,
            new Observer(api, Features.ALL)
                .child(at.kind(), at.namespace(), at.name())
                .filter(
                    child ->
                        child
                            .meta()
                            .annotation(Keys.RESOURCE_UID)
                            .equals(Optional.of(workload.meta().uid()))));
      }
      workloads.forEach(this::check);
      workloads.keySet().forEach(workload -> look(api, workload));
      List<JsonNode> results = new ArrayList<>();
      workloads.forEach(
          (workload, child) -> {
            String result = apply(new Switches(api, workload), child);
            results.add(
                Json.object()
                    .put("kind", workload.kind().managedKind())
                    .put("namespace", workload.meta().namespace())
                    .put("name", workload.meta().name())
                    .put("result", result));
            if (!output.json()) {
              out.println(title(workload) + " " + result);
            }
          });
      if (output.json()) {
        out.println(Json.object().set("items", Json.array(results)).toPrettyString());
      }
    }
    return Exit.DONE;
  }

  static String title(Workload workload) {
    return new Target(workload.kind(), workload.meta().name()).toString();
  }

  static Pause pause(Api api, Workload workload) {
    return new Pause(
        workload.meta().namespace(),
        workload.meta().flagged(Keys.PAUSED),
        new FreezeReads(false).of(api, workload));
  }

  /** The result, and that the workload stays paused if its namespace is frozen. */
  static String unlessFrozen(Switches switches, String result) {
    Pause pause = pause(switches.api(), switches.workload());
    return pause.frozen() ? result + "; no pod goes yet. " + pause.ofFreeze() : result;
  }

  private static boolean rolledBack(Optional<Child> child) {
    return child.flatMap(live -> Fallback.notedOn(live.meta())).map(Fallback::cause).isPresent();
  }

  /** Else the command would go to the release before the one that is meant. */
  static void requireConfigTakenUp(Workload workload) {
    if (workload
        .status()
        .condition(State.Ready)
        .filter(ready -> ready.reason().equals(Reason.ConfigChanged.name()))
        .isPresent()) {
      throw new Failure(
          "the release of an edited ConfigMap to "
              + title(workload)
              + " has not begun yet. Try again in a moment, or revert the edit.");
    }
  }

  static boolean deletedByHand(Workload workload) {
    return workload.spec().at("/updateStrategy/type").asText().equals("OnDelete")
        && !workload.options().gated();
  }

  static boolean braked(Optional<Child> child) {
    return child.filter(live -> live.meta().flagged(Keys.SUSPEND)).isPresent();
  }

  @CommandLine.Command(name = "restart", description = "Replace the pods, as a rollout does.")
  static final class Restart extends RolloutCommand {
    @Override
    void check(Workload workload, Optional<Child> child) {
      if (rolledBack(child)) {
        throw new Failure(
            title(workload)
                + " was rolled back, and a restart would try the failed template again. Correct it,"
                + " or use retry.");
      }
      if (workload.meta().flagged(Keys.SUSPEND) || braked(child)) {
        throw new Failure(title(workload) + " is suspended. Resume it first.");
      }
      if (workload.meta().flagged(Keys.PAUSED)) {
        throw new Failure(title(workload) + " is paused. Resume it first.");
      }
      if (workload.spec().path("paused").asBoolean()) {
        throw new Failure(title(workload) + " is paused. Set spec.paused to false first.");
      }
    }

    @Override
    void look(Api api, Workload workload) {
      Pause pause = pause(api, workload);
      if (pause.frozen()) {
        throw new Failure(title(workload) + " is paused. " + pause.ofFreeze());
      }
    }

    @Override
    String apply(Switches switches, Optional<Child> child) {
      switches.restart(Instant.now());
      return deletedByHand(switches.workload())
          ? "marked for a restart; under OnDelete you delete the pods yourself"
          : "restarted";
    }
  }

  @CommandLine.Command(
      name = "retry",
      description = "Try again after a rollback, a failed check or copy, or a refused recreate.")
  static final class Retry extends RolloutCommand {
    @Override
    String apply(Switches switches, Optional<Child> child) {
      Optional<Child> refused =
          child.filter(live -> live.meta().annotation(Keys.REFUSED).isPresent());
      refused.ifPresent(live -> switches.removeFromChild(live, Keys.REFUSED));
      boolean failed =
          rolledBack(child)
              || switches
                  .workload()
                  .status()
                  .condition(State.Ready)
                  .filter(ready -> Reason.topicOf(ready.reason()) == Reason.Topic.AWAITS_RETRY)
                  .isPresent();
      if (switches.workload().meta().annotation(Keys.ABORTED).isPresent()) {
        switches.annotateResource(Keys.ABORTED, null);
      }
      if (failed) {
        switches.retryTemplate(Instant.now());
      }
      return refused.isPresent() || failed ? "retried" : "has nothing to retry";
    }
  }

  @CommandLine.Command(name = "suspend", description = "Stop Refloat from changing a workload.")
  static final class Suspend extends RolloutCommand {
    @Override
    String apply(Switches switches, Optional<Child> child) {
      switches.annotateResource(Keys.SUSPEND, "true");
      return "suspended";
    }
  }

  @CommandLine.Command(
      name = "resume",
      description = "End a pause or a suspension, also one on the StatefulSet or Deployment.")
  static final class Resume extends RolloutCommand {
    @Override
    String apply(Switches switches, Optional<Child> child) {
      if (braked(child)) {
        switches.removeFromChild(child.orElseThrow(), Keys.SUSPEND);
      }
      switches.annotateResource(Keys.SUSPEND, null);
      if (switches.workload().meta().annotation(Keys.PAUSED).isPresent()) {
        switches.annotateResource(Keys.PAUSED, null);
      }
      return unlessFrozen(switches, "resumed");
    }
  }
}
