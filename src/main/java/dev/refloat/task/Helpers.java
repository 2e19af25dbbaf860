package dev.refloat.task;

import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import java.util.List;

/**
 * What carries a workload's helper label, whoever owns it.
 *
 * @param underBudget whether a PodDisruptionBudget may cover a helper pod
 */
public record Helpers(List<Helper> pods, List<Revision> canarySets, boolean underBudget) {
  /** The task in the labels of a Deployment's extra pods. */
  public static final String CANARY = "canary";

  public static final Helpers NONE = new Helpers(List.of(), List.of(), false);

  public boolean isEmpty() {
    return pods.isEmpty() && canarySets.isEmpty();
  }

  public List<Pod> podsOf(Revision canarySet) {
    return pods.stream()
        .map(Helper::pod)
        .filter(pod -> pod.meta().controlledBy(canarySet.meta().uid()))
        .toList();
  }
}
