package dev.refloat.gate;

import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.stream.Stream;

/** Warns if pods are to go zone by zone, and some node does not say which zone it is in. */
public final class ZoneWarning implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    String key = context.options().rollout().zoneKey();
    if (!(child instanceof StatefulSet set)
        || key.isEmpty()
        || !set.observed()
        || !context.desired().appliedTo(set)) {
      return Stream.empty();
    }
    return SetRollout.of(context, set).onOldRevision().stream()
        .filter(pod -> !pod.node().isEmpty() && CanaryProgress.zoneOf(context, pod).isEmpty())
        .limit(1)
        .map(
            any ->
                Warning.Cause.OrderNotKept.saying(
                    "Some pods of "
                        + context.title()
                        + " run on nodes without the label "
                        + key
                        + ", and count as one zone. Label the nodes or correct"
                        + " spec.rollout.zoneKey."));
  }
}
