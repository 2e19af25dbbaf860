package dev.refloat.core.status;

import dev.refloat.api.Tracking;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Times a change of the replica count, which a rollout's {@link Deadline} does not. It starts anew
 * when fewer pods are left to add or remove than ever before.
 */
public record ScalingClock(RolloutContext context, Child child) {
  /** The clock as it stands after this pass. */
  Tracking.@Nullable Scaling advanced() {
    Tracking.Scaling last = context.workload().status().tracking().scaling();
    int count = child.replicas();
    // The children of a recreate may have other counts for a moment, and it has its own deadline.
    if (context.snapshot().record().isPresent()) {
      return last == null ? null : new Tracking.Scaling(last.reached(), null, null, null);
    }
    if (!child.observed()) {
      return last;
    }
    // If the resource sets no count, a pod that does not come up keeps none of its edits waiting.
    int reached =
        last == null || context.workload().replicas().isEmpty()
            ? count
            : Math.min(last.reached(), count);
    int left = yetToAdd(reached) + surplus().size();
    if (left == 0) {
      return new Tracking.Scaling(count, null, null, null);
    }
    if (halted() || timedByRollout()) {
      return new Tracking.Scaling(reached, null, null, null);
    }
    String now = context.now().toString();
    if (last == null || last.left() == null) {
      return new Tracking.Scaling(reached, count, left, now);
    }
    // Another count is no progress, or an autoscaler could hold the deadline off for ever.
    if (!Objects.equals(last.to(), count)) {
      return new Tracking.Scaling(reached, count, left, last.since());
    }
    return left < last.left() ? new Tracking.Scaling(reached, count, left, now) : last;
  }

  public boolean isOverdue() {
    Duration deadline = context.options().progressDeadline();
    // A pod may take its whole grace period to stop.
    boolean inTime =
        surplus().stream()
            .flatMap(pod -> pod.meta().deletion().stream())
            .anyMatch(due -> !context.now().isAfter(due.plus(deadline)));
    return child.observed()
        && !inTime
        && Optional.ofNullable(advanced())
            .map(Tracking.Scaling::since)
            .map(since -> Instant.parse(since).plus(deadline).plus(child.minReady()))
            .filter(end -> !context.now().isBefore(end))
            .isPresent();
  }

  /** The pods that a scale-down has yet to remove. Empty for a Deployment. */
  public List<Pod> surplus() {
    return child instanceof StatefulSet set ? Ordinals.of(context, set).allSurplus() : List.of();
  }

  private int yetToAdd(int reached) {
    if (child instanceof StatefulSet set) {
      return Ordinals.of(context, set).down().tailSet((long) reached).size();
    }
    long added =
        context.snapshot().podsOf(child).stream()
            .filter(Pod::stays)
            .sorted(Comparator.comparing(pod -> pod.meta().created()))
            .skip(reached)
            .filter(pod -> pod.available(child.minReady(), context.now()))
            .count();
    return Math.max(0, child.replicas() - reached - (int) added);
  }

  /**
   * A Deployment that rolls may never have all added pods at once, so its rollout's clock times
   * them. This clock takes over once that one is known to stand.
   */
  private boolean timedByRollout() {
    Tracking.Clock rollout = context.workload().status().tracking().clock();
    return child instanceof Deployment && (rollout == null || rollout.since() != null);
  }

  private boolean halted() {
    return context.desired().suspended()
        || RolloutPolicy.of(context, child).paused()
        || ClaimReplacement.of(context).stopsDeadline(context, child);
  }
}
