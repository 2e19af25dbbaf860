package dev.refloat.core.rollout;

import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Fault;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.Optional;

/** The failing pod that status names, with the cluster's words for its fault. */
public record FailingPod(Pod pod, Optional<Tracking.Detail> detail) {
  private static final int LONGEST_DETAIL = 400;

  /** Of a set the lowest that its controller waits for, and of a Deployment the newest. */
  public static Optional<FailingPod> of(RolloutContext context, Child child) {
    Optional<Pod> pod;
    if (child instanceof StatefulSet set) {
      Ordinals ordinals = Ordinals.of(context, set);
      pod =
          ordinals.wanted().stream()
              .filter(each -> each.failing() && ordinals.wouldReturnNow(each))
              .findFirst();
    } else {
      pod =
          context.snapshot().podsOf(child).stream()
              .filter(Pod::failing)
              .max(Comparator.comparing((Pod each) -> each.meta().created()));
    }
    return pod.map(found -> new FailingPod(found, detail(context, found)));
  }

  /** The words vary from try to try, so the first stand while the fault is the same. */
  private static Optional<Tracking.Detail> detail(RolloutContext context, Pod pod) {
    String fault = Text.line(pod.name() + " " + pod.trouble());
    return context
        .snapshot()
        .workload()
        .map(workload -> workload.status().tracking().fault())
        .filter(known -> fault.equals(known.of()))
        .or(
            () ->
                pod.fault()
                    .map(Fault::detail)
                    .filter(words -> !words.isEmpty())
                    .map(words -> new Tracking.Detail(fault, Text.line(words, LONGEST_DETAIL))));
  }
}
