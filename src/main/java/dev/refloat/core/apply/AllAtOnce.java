package dev.refloat.core.apply;

import dev.refloat.api.Reason;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Pause;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;

/**
 * Under a StatefulSet's strategy Recreate no gate can be closed: pods of two templates must not
 * meet. So what would cost a volume, or pass a pause, is held before the write.
 */
final class AllAtOnce {
  private AllAtOnce() {}

  static Optional<Obstacle> obstacle(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)) {
      return Optional.empty();
    }
    List<Pod> pods = context.snapshot().podsOf(child);
    boolean starts =
        !context.desired().wanted().template().equals(child.lastApplied().template())
            || (!set.strategy().recreates()
                && pods.stream().anyMatch(pod -> !set.hasUpdateRevision(pod)));
    if (!context.desired().wanted().strategy().recreates() || !starts || pods.isEmpty()) {
      return Optional.empty();
    }
    String would = "Under the strategy Recreate, " + context.title() + " would end all its pods, ";
    Pause pause = Pause.of(context.snapshot());
    if (pause.isOn()) {
      return Optional.of(
          new Obstacle.Hold(
              Reason.Paused.saying(
                  would + "and it is paused. " + pause.wayOut(context.command("resume")))));
    }
    return context.snapshot().claims().stream()
        .filter(
            claim ->
                claim.doomed()
                    && pods.stream().anyMatch(pod -> pod.claims().contains(claim.meta().name())))
        .findFirst()
        .map(
            claim ->
                new Obstacle.Hold(
                    Reason.PodStuck.saying(
                        would
                            + "and PVC "
                            + claim.meta().name()
                            + " would go with them. Nothing was changed. Save its data and delete"
                            + " its pod, or revert.")));
  }
}
