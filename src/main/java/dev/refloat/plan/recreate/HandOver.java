package dev.refloat.plan.recreate;

import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Step;
import java.util.List;
import java.util.Optional;

/** Gives a child what the record holds for it. At no moment is any of it without a controller. */
record HandOver(PlanInput input, RecreateRecord record, Child child) {
  /** Empty once the child has all that it selects, but for pods that are going. */
  Optional<Decision> next() {
    Dependents held =
        Dependents.candidates(input.snapshot())
            .where(
                dependent ->
                    dependent.ownedBy(record.uid()) && child.selector().matches(dependent.labels()))
            .where(dependent -> !dependent.deleting() || dependent.ownedBy(child.uid()));
    // After a restart of the API server a controller may hear of pods long before it hears of a
    // new spec, and would scale them away or roll them by the earlier one.
    boolean mayHaveEarlierSpec = child.meta().generation() > 1 && !child.observed();
    return give(held)
        .map(giving -> mayHaveEarlierSpec ? RecreateDecisions.pause(input, record) : giving);
  }

  /**
   * Those that another set took in the gap. Without them the child would forget the revision in
   * force.
   */
  Optional<Decision> ofStrayRevisions() {
    return give(strayRevisions(input, record, child.uid()));
  }

  static Dependents strayRevisions(PlanInput input, RecreateRecord record, String rightfulOwner) {
    return new Dependents(
        List.of(),
        Dependents.candidates(input.snapshot())
            .where(
                revision ->
                    record.kind() == Kind.STATEFUL_SET
                        && revision.ownedBy(record.uid())
                        && revision.controller().isPresent()
                        && !revision.controlledBy(rightfulOwner))
            .history());
  }

  private Optional<Decision> give(Dependents held) {
    if (held.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        RecreateDecisions.take(
            input, record, new Step.HandOver(record.meta(), child.meta(), held)));
  }

  /**
   * Whether its controller has seen them. A Deployment that had not would make a second ReplicaSet.
   */
  boolean counted() {
    Snapshot snapshot = input.snapshot();
    long expected =
        child.kind() == Kind.STATEFUL_SET
            ? snapshot.podsOf(child).stream().filter(pod -> !pod.meta().deleting()).count()
            : snapshot.historyOf(child).stream().mapToLong(Revision::countedReplicas).sum();
    return child.observed() && child.count("replicas") >= expected;
  }
}
