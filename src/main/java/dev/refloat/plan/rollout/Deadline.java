package dev.refloat.plan.rollout;

import dev.refloat.api.Kind;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Tracking;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.MoveAndRollout;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.stage.Stages;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rollout's clock. It belongs to one template, and starts anew only when more pods are available
 * on it than ever before, so that readiness which flaps cannot hold it off.
 */
record Deadline(PlanInput input, DesiredState desired, Child child, Optional<Stages> stages) {
  Deadline(PlanInput input, DesiredState desired, Child child) {
    this(input, desired, child, CurrentStages.of(input, desired, child));
  }

  /** The clock as it stands after this pass. */
  Tracking.@Nullable Clock clock() {
    Tracking.Clock last = desired.workload().status().tracking().clock();
    if (!child.observed()) {
      return last;
    }
    // The template too: a Deployment that recreates its pods has no new ReplicaSet at first.
    String rollout =
        child.lastApplied().template().digestAt(revision() + stages.map(Stages::id).orElse(""));
    String digest = desired.workload().options().releaseDigest();
    String release = digest.isEmpty() ? null : digest;
    if (last == null || !rollout.equals(last.rollout())) {
      last =
          new Tracking.Clock(
              rollout, Integer.MIN_VALUE, child.replicas(), null, null, false, release);
    }
    if (last.finished() || provesTemplate()) {
      return new Tracking.Clock(rollout, 0, 0, null, null, true, null);
    }
    int progress = progress();
    // Scaling moves the count without being progress, and may put the old best out of reach.
    int best = last.replicas() == child.replicas() ? last.best() : progress;
    // A new release may bring what the pods lack, and gets the time to show that.
    String since =
        last.since() == null || progress > best || !Objects.equals(release, last.release())
            ? input.now().toString()
            : last.since();
    Integer parkedAt = parkedAt(last.parkedAt());
    return new Tracking.Clock(
        rollout,
        Math.max(progress, best),
        child.replicas(),
        parkedAt,
        parkedAt == null && runs() ? since : null,
        false,
        release);
  }

  /**
   * A canary that has come up stays parked, whatever befalls it later, until the partition is
   * lowered.
   */
  private @Nullable Integer parkedAt(@Nullable Integer before) {
    int partition = RolloutPolicy.of(input, child).partition();
    int canaries = child.replicas() - partition;
    boolean arrived =
        partition > 0
            && canaries > 0
            && arrived(Ordinals.of(input, child).from(partition)) == canaries
            && stages.filter(known -> known.beforeReady().isPresent()).isEmpty();
    return arrived || (before != null && partition >= before) ? Integer.valueOf(partition) : null;
  }

  boolean missed() {
    Tracking.Clock clock = clock();
    String since = clock == null ? null : clock.since();
    return child.observed()
        && since != null
        && !input.now().isBefore(Instant.parse(since).plus(allowance(Instant.parse(since))));
  }

  /** The deadline, and minReadySeconds for each Ready pod that has had to wait those out since. */
  private Duration allowance(Instant since) {
    long waiting =
        Stream.concat(
                input.snapshot().podsOf(child).stream(),
                stages.stream().flatMap(known -> known.extraPods().stream()))
            .filter(
                pod ->
                    pod.ready()
                        && !pod.meta().deleting()
                        && !pod.available(child.minReady(), since))
            .count();
    return desired
        .workload()
        .options()
        .progressDeadline()
        .plus(child.minReady().multipliedBy(waiting));
  }

  /**
   * Whether every pod is available on the child's template, which shows that template to be good.
   */
  boolean provesTemplate() {
    StageTracking stored = desired.workload().status().tracking().stages();
    if (stages.map(Stages::unproven).orElse(stored != null && stored.staged())) {
      return false;
    }
    return child.kind() == Kind.STATEFUL_SET
        ? child.observed() && child.replicas() > 0 && progress() == child.replicas()
        : child.countsAllAvailable();
  }

  private int progress() {
    if (child.kind() == Kind.STATEFUL_SET) {
      return stages
          .filter(Stages::unproven)
          .map(Stages::arrived)
          .orElseGet(() -> arrived(Ordinals.of(input, child).wanted()));
    }
    int available = newestReplicaSet().map(Revision::availableReplicas).orElse(0);
    return available
        + stages.map(Stages::canariesAvailable).orElse(0)
        - (child.count("replicas") - child.count("updatedReplicas"));
  }

  private boolean runs() {
    RolloutPolicy policy = RolloutPolicy.of(input, child);
    return !desired.suspended()
        && !policy.paused()
        && !MoveAndRollout.stopsDeadline(input, child)
        && stages.filter(Stages::stepWaits).isEmpty()
        && (policy.rolls() || child.strategy().recreates())
        && policy.partition() < child.replicas();
  }

  private int arrived(Collection<Pod> pods) {
    return (int)
        pods.stream()
            .filter(
                pod ->
                    pod.revision().equals(child.updateRevision())
                        && pod.available(child.minReady(), input.now()))
            .count();
  }

  String revision() {
    return child.kind() == Kind.STATEFUL_SET
        ? child.updateRevision()
        : newestReplicaSet().map(set -> set.meta().name()).orElse("");
  }

  private Optional<Revision> newestReplicaSet() {
    return input.snapshot().historyOf(child).stream()
        .max(Comparator.comparingLong(Revision::number));
  }
}
