package dev.refloat.operator.report;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.StorageStatus;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.apply.OutOfReach;
import dev.refloat.core.status.ReleaseHistory;
import dev.refloat.workload.Child;
import dev.refloat.workload.Drain;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Selector;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Builds a status. The one place that sets conditions, so that each has one meaning. */
public final class Statuses {
  private Statuses() {}

  /**
   * The counts are the child's. During a recreate, when no child may have the pods, Refloat counts
   * them itself.
   */
  public static WorkloadStatus of(
      RolloutContext context,
      StatusMessage status,
      Optional<RolloutStatus> rollout,
      Optional<StorageStatus> storage,
      List<Warning> warnings,
      Tracking tracking) {
    Snapshot snapshot = context.snapshot();
    Workload workload = context.workload();
    Instant now = context.now();
    WorkloadStatus last = workload.status();
    Optional<Child> child =
        snapshot
            .child()
            .filter(
                live ->
                    !OutOfReach.nameIsTaken(context.desired(), live)
                        && live.object().path("status").has("observedGeneration"));
    boolean recreating = snapshot.record().isPresent();
    boolean keep = child.isEmpty() && recreating;
    Optional<Revisions> revisions = child.map(live -> revisions(snapshot, live));
    String update = revisions.map(Revisions::update).orElse(keep ? last.updateRevision() : null);
    Counts counts =
        recreating
            ? Counts.ofPods(snapshot, update, now)
            : child.map(Counts::of).orElse(Counts.NONE);
    int wanted =
        workload
            .replicas()
            .orElse((recreating ? snapshot.replicas() : child.map(Child::replicas)).orElse(1));
    return new WorkloadStatus(
        workload.meta().generation(),
        counts.pods(),
        counts.ready(),
        counts.ready() + "/" + wanted,
        counts.available(),
        counts.updated(),
        revisions.map(Revisions::current).orElse(keep ? last.currentRevision() : null),
        update,
        child
            .map(Child::selector)
            .orElse(new Selector(workload.spec().path("selector")))
            .query()
            .orElse(null),
        rollout.orElse(null),
        storage.orElse(null),
        Drain.statusOf(snapshot.pods(), now),
        ReleaseHistory.of(context),
        warnings,
        conditions(workload, status, now),
        tracking);
  }

  /** The last status with new conditions, for when the cluster could not be read. */
  public static WorkloadStatus withOnly(Workload workload, StatusMessage status, Instant now) {
    WorkloadStatus last = workload.status();
    return new WorkloadStatus(
        workload.meta().generation(),
        last.replicas(),
        last.readyReplicas(),
        last.ready(),
        last.availableReplicas(),
        last.updatedReplicas(),
        last.currentRevision(),
        last.updateRevision(),
        last.selector(),
        last.rollout(),
        last.storage(),
        last.drains(),
        last.history(),
        last.warnings(),
        conditions(workload, status, now),
        last.tracking());
  }

  private static List<WorkloadStatus.Condition> conditions(
      Workload workload, StatusMessage status, Instant now) {
    List<WorkloadStatus.Condition> conditions = new ArrayList<>();
    for (State type : State.values()) {
      boolean holds = type == status.state();
      String value = holds ? "True" : "False";
      String since =
          workload
              .status()
              .condition(type)
              .filter(last -> value.equals(last.status()))
              .map(WorkloadStatus.Condition::lastTransitionTime)
              .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
      String message = holds || type == State.Ready ? status.message() : "";
      conditions.add(
          new WorkloadStatus.Condition(
              type.name(),
              value,
              status.reason().name(),
              message,
              workload.meta().generation(),
              since));
    }
    return conditions;
  }

  private record Counts(int pods, int ready, int available, int updated) {
    static final Counts NONE = new Counts(0, 0, 0, 0);

    static Counts of(Child child) {
      return new Counts(
          child.count("replicas"),
          child.count("readyReplicas"),
          child.count("availableReplicas"),
          child.count("updatedReplicas"));
    }

    static Counts ofPods(Snapshot snapshot, @Nullable String update, Instant now) {
      RecreateRecord record = snapshot.record().orElseThrow();
      Child owner = snapshot.child().orElseGet(() -> record.old().withUid(record.plan().oldUid()));
      List<Pod> pods = snapshot.podsOf(owner).stream().filter(Pod::stays).toList();
      ToIntFunction<Predicate<Pod>> count = test -> (int) pods.stream().filter(test).count();
      return new Counts(
          pods.size(),
          count.applyAsInt(Pod::ready),
          count.applyAsInt(pod -> pod.available(owner.minReady(), now)),
          count.applyAsInt(pod -> update != null && pod.isOf(update)));
    }
  }

  private record Revisions(@Nullable String current, @Nullable String update) {}

  private static Revisions revisions(Snapshot snapshot, Child child) {
    if (child instanceof StatefulSet live) {
      return new Revisions(live.currentRevision(), live.updateRevision());
    }
    List<Revision> sets =
        snapshot.historyOf(child).stream()
            .sorted(Comparator.comparingLong(Revision::number))
            .toList();
    String newest = sets.isEmpty() ? null : sets.get(sets.size() - 1).meta().name();
    return new Revisions(
        sets.stream()
            .filter(set -> set.replicas() > 0)
            .findFirst()
            .map(set -> set.meta().name())
            .orElse(newest),
        newest);
  }
}
