package dev.refloat.feature.recreate;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
            context,
            record,
            RecreateWrites.transfer(
                record.meta(), child, held.with(inOrder(held), held.history()))));
  }

  /**
   * A StatefulSet scales down from the highest pod that it sees, so it must see that early. But one
   * old pod comes first. With only updated pods, and as many as it wants, the set would take its
   * rollout for finished, and give the new template to every pod that is lost.
   */
  private List<Meta> inOrder(Dependents held) {
    Snapshot snapshot = context.snapshot();
    Set<String> names = held.pods().stream().map(Meta::name).collect(Collectors.toSet());
    List<Pod> ascending =
        snapshot.pods().stream()
            .filter(pod -> names.contains(pod.name()))
            .sorted(Comparator.comparing(pod -> snapshot.ordinal(pod.name()).orElseThrow()))
            .toList();
    Optional<Pod> old =
        child
            .asStatefulSet()
            .filter(set -> !set.hasOneRevision())
            .flatMap(
                set -> ascending.stream().filter(pod -> !set.hasUpdateRevision(pod)).findFirst());
    List<Pod> descending = new ArrayList<>(ascending);
    Collections.reverse(descending);
    return Stream.concat(old.stream(), descending.stream()).distinct().map(Pod::meta).toList();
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
