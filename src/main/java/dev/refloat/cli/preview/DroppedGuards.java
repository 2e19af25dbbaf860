package dev.refloat.cli.preview;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.RolloutSpec;
import dev.refloat.core.Previews;
import dev.refloat.operator.Features;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Names each check, step or other guard of a rollout that an edit takes away. */
public final class DroppedGuards {
  private DroppedGuards() {}

  public static List<String> between(RefloatSpec before, RefloatSpec after) {
    List<String> dropped = new ArrayList<>(guards(before));
    guards(after).forEach(dropped::remove);
    return dropped.stream().map(guard -> "This edit drops " + guard + ".").toList();
  }

  private static List<String> guards(RefloatSpec options) {
    RolloutSpec rollout = options.rollout();
    List<String> guards = new ArrayList<>();
    rollout.checks().forEach(check -> guards.add("the check " + check.name()));
    rollout.steps().forEach(step -> guards.add("the step (" + step.summary() + ")"));
    Set<String> fields = new TreeSet<>();
    Map.of(
            "recovery.autoRollback",
            options.autoRollback(),
            "rollout.trialPod",
            rollout.trialPod(),
            "rollout.zoneKey",
            !rollout.zoneKey().isEmpty(),
            "rollout",
            options.gated())
        .forEach(
            (field, set) -> {
              if (set) {
                fields.add(field);
              }
            });
    Features.ALL.all(Previews.class).forEach(feature -> fields.addAll(feature.guards(options)));
    fields.forEach(field -> guards.add("spec." + field));
    return guards;
  }
}
