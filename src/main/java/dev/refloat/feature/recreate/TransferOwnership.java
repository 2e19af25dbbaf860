package dev.refloat.feature.recreate;

import dev.refloat.api.Kind;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import java.util.List;
import java.util.Optional;

/** Gives a child what the record holds for it. At no moment is any of it without a controller. */
record TransferOwnership(RolloutContext context, RecreateRecord record, Child child) {
  /** Empty once the child has all that it selects, but for pods that are going. */
  Optional<Outcome> next() {
    Dependents held =
        Dependents.candidates(context.snapshot())
            .where(
                dependent ->
                    dependent.ownedBy(record.uid()) && child.selector().matches(dependent.labels()))
            .where(dependent -> !dependent.deleting() || dependent.ownedBy(child.uid()));
    // After a restart of the API server a controller may hear of pods long before it hears of a
    // new spec, and would scale them away or roll them by the earlier one.
    boolean mayHaveEarlierSpec = child.meta().generation() > 1 && !child.observed();
    return give(held)
        .map(giving -> mayHaveEarlierSpec ? RecreateOutcomes.pause(context, record) : giving);
  }

  /**
   * Gives the child the revisions that another set adopted in the gap. Without them the child would
   * forget the revision in force.
   */
  Optional<Outcome> ofStrayRevisions() {
    return give(strayRevisions(context, record, child.uid()));
  }

  static Dependents strayRevisions(
      RolloutContext context, RecreateRecord record, String rightfulOwner) {
    return new Dependents(
        record.kind(),
        List.of(),
        Dependents.candidates(context.snapshot())
            .where(
                revision ->
                    record.kind() == Kind.STATEFUL_SET
                        && revision.ownedBy(record.uid())
                        && revision.controller().isPresent()
                        && !revision.controlledBy(rightfulOwner))
            .history());
  }

  private Optional<Outcome> give(Dependents held) {
    if (held.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        RecreateOutcomes.take(
            context, record, RecreateWrites.transfer(record.meta(), child, held)));
  }

  /**
   * Whether the child's status counts the pods that it was given. A Deployment whose controller has
   * not seen them would make a second ReplicaSet.
   */
  boolean counted() {
    Snapshot snapshot = context.snapshot();
    long expected =
        child.kind() == Kind.STATEFUL_SET
            ? snapshot.podsOf(child).stream().filter(pod -> !pod.meta().deleting()).count()
            : snapshot.historyOf(child).stream().mapToLong(Revision::countedReplicas).sum();
    return child.observed() && child.count("replicas") >= expected;
  }
}
