package dev.refloat.core.drive;

import dev.refloat.api.Kind;
import dev.refloat.api.RolloutStatus;
import dev.refloat.core.Feature;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Brings a template to the pods of one kind of workload. There is one for StatefulSets and one for
 * Deployments.
 */
public interface RolloutDriver extends Feature {
  static RolloutDriver of(RolloutContext context) {
    return context.features().all(RolloutDriver.class).stream()
        .filter(driver -> driver.kind() == context.snapshot().kind())
        .findFirst()
        .orElseThrow();
  }

  Kind kind();

  /** For a child whose controller has seen its latest spec. */
  Outcome next(Rollout rollout);

  /**
   * The updated child, closed if its rollout may have to wait. The controller acts at once, so that
   * must be in the same write.
   */
  Child guardUpdate(RolloutContext context, Child live, Child coming);

  /** The same for a new child, which will take over these pods. */
  Child guardCreation(RolloutContext context, Child coming, List<Pod> pods);

  /** For a preview: the first rule that would hold the rollout for more than a routine wait. */
  Optional<RolloutStatus.Blocker> blocker(
      RolloutContext context, Child coming, List<Pod> pods, Predicate<Pod> onTemplate);

  /** For a preview: the pods in the order in which they would go, if that is known beforehand. */
  default List<String> order(
      RolloutContext context, Child coming, List<Pod> pods, Predicate<Pod> onTemplate) {
    return List.of();
  }
}
