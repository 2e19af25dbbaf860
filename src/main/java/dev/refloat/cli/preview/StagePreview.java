package dev.refloat.cli.preview;

import dev.refloat.api.RolloutSpec;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Text;
import dev.refloat.core.Previews;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.render.Replacing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The stages that a change would pass, one to a line.
 *
 * @param newTemplate whether a pod would get another template
 * @param moves whether a PVC would be moved
 */
record StagePreview(RolloutContext context, Child coming, boolean newTemplate, boolean moves) {
  List<String> lines() {
    RolloutSpec spec = context.workload().options().rollout();
    List<String> lines = new ArrayList<>();
    if (spec.trialPod() && (newTemplate || !moves)) {
      lines.add("first a trial pod");
    }
    List<StepSpec> steps =
        spec.stepsOf(coming instanceof Deployment deployment && deployment.surges());
    if (returnsToGood() && (!steps.isEmpty() || !spec.checks().isEmpty())) {
      lines.add("no steps or checks: this is the last good template");
    } else {
      IntStream.range(0, steps.size())
          .forEach(index -> lines.add("step " + (index + 1) + ": " + step(steps.get(index))));
      spec.checks()
          .forEach(
              check ->
                  lines.add(
                      Text.line(
                          "check "
                              + check.name()
                              + (check.before() ? ": before" : ": after")
                              + " each pod")));
    }
    if (!spec.zoneKey().isEmpty()) {
      lines.add(Text.line("zone by zone, by " + spec.zoneKey()));
    }
    context
        .features()
        .all(Previews.class)
        .forEach(feature -> lines.addAll(feature.stages(context.options())));
    return lines;
  }

  /** A move passes the steps and checks, although its template is the good one. */
  private boolean returnsToGood() {
    if (!Replacing.notedOn(coming.meta()).equals(Replacing.NOTHING)) {
      return false;
    }
    if (context.workload().status().tracking().isGood(coming.digests())) {
      return !moves;
    }
    return context.desired().undoesToGood(coming.lastApplied().template());
  }

  private String step(StepSpec step) {
    return step.pods(coming.replicas())
        + (coming instanceof Deployment ? " extra pod(s)" : " pod(s)")
        + (step.pause().isZero() ? "" : ", then a pause of " + step.pause().toSeconds() + " s")
        + (step.approval() ? ", then an approval" : "");
  }
}
